#pragma once

#include "app/serve/http.h"
#include "app/serve/publishedsource.h"

#include <QUuid>

namespace qs {

/// Answers the clients that attach, as docs/protocol.md says.
class Api : public QObject
{
public:
    Api(Fleet& fleet, const Fleet& publicFleet);

    /// The path is what follows "/api/". A public request gets only what the wall may show.
    QHttpServerResponse answer(const QString& path, bool isPublic, const QHttpServerRequest& request);

private:
    using Sources = std::vector<std::unique_ptr<PublishedSource>>;

    QHttpServerResponse answerAbout(PublishedSource& source, const QString& what, bool isPublic,
                                    const QHttpServerRequest& request);
    /// The history file is read on its own thread. Until that is done, the answer is "ask again".
    QHttpServerResponse answerFromHistory(const SourceView& monitor, bool wantsTimes,
                                          const QHttpServerRequest& request);

    Fleet& m_fleet;
    QString m_instance = QUuid::createUuid().toString(QUuid::WithoutBraces);
    Sources m_sources;
    Sources m_publicSources;
    /// By URL: reads of the history that are under way, or whose answer has not been fetched.
    std::map<QString, std::optional<EncodedMessage>> m_reads;
};

} // namespace qs
