#include "app/commands.h"
#include "models/presenters/checkreport.h"
#include "models/presenters/prometheus.h"

#include <QJsonDocument>

namespace qs {

int runCheck(const Options& options)
{
    const auto fleet = startTimedWatch(options);
    finishTimedWatch(*fleet, options.watchFor);

    if (options.format == Format::Json) {
        print(QString::fromUtf8(QJsonDocument(checkJson(*fleet)).toJson()));
    } else if (options.format == Format::Prometheus) {
        print(prometheusText(*fleet));
    } else {
        QStringList reports;
        for (const auto& monitor : fleet->monitors()) {
            if (!monitor->history().knownQueues().empty())
                reports << checkText(*monitor);
        }
        print(reports.join('\n'));
    }
    for (const QString& problem : fleet->problems())
        complain(problem);
    complainOfUnseen(*fleet);
    return static_cast<int>(checkStatus(*fleet));
}

} // namespace qs
