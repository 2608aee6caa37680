#pragma once

#include "models/remote/protocol.h"
#include "models/stores/route.h"

#include <QNetworkAccessManager>
#include <QNetworkRequest>

namespace qs {

/// Talks to a `serve`. It blocks, stays on one thread, and throws a ConnectionError that never holds the token.
class ServeClient
{
public:
    /// A public client gets only what the wall may show.
    ServeClient(const Place& place, const Access& access, bool isPublic, std::stop_token stop = {});

    SourceList list();
    /// All at once. Each path is below the API's own, with any query.
    QList<QByteArray> get(const QStringList& paths);
    void send(const QString& sourceId, const SourceCommand& command);

private:
    QNetworkRequest requestFor(const QString& path);
    /// An answer that is not ready yet is a null array.
    QList<QByteArray> finish(const QList<QNetworkReply*>& replies);

    Route m_route;
    /// With its token and tunnel; dropped after a failure, since either may have run out.
    std::optional<Endpoint> m_opened;
    bool m_isPublic;
    bool m_serverMasksSecrets = false;
    std::stop_token m_stop;
    QNetworkAccessManager m_network;
};

} // namespace qs
