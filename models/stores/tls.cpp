#include "models/stores/tls.h"

#include "models/figures/format.h"
#include "models/stores/result.h"

#include <QFile>

namespace qs {

QSslConfiguration tlsConfigurationFor(const Endpoint& endpoint)
{
    QSslConfiguration tls = QSslConfiguration::defaultConfiguration();
    if (const QString ca = endpoint.option("ca"); !ca.isNull()) {
        QFile file(ca);
        tls.setCaCertificates(!ca.isEmpty() && file.open(QIODevice::ReadOnly) ? QSslCertificate::fromDevice(&file)
                                                                              : QList<QSslCertificate>());
        if (tls.caCertificates().isEmpty())
            throw ConnectionError(say("ca=%1: no certificate could be read", ca));
    }
    return tls;
}

} // namespace qs
