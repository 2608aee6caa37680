#pragma once

#include "models/monitor/sourceview.h"
#include "models/notices/dispatcher.h"
#include "models/threads/threadedobject.h"

#include <QHash>

namespace qs {

/// The main thread's end of notifications.
class Notifier : public QObject
{
    Q_OBJECT

public:
    /// Links that were sent under another token of `serve` no longer work.
    Notifier(const NoticeSettings& settings, const Secret& serveToken, bool hasDesktop);

    void observe(const SourceView& monitor);
    /// For a source that is no longer watched here.
    void release(const Source& source);
    /// Stops further notices of the source's present incidents, or of the one with this id, but for their resolve.
    void acknowledge(const Source& source, const QString& by, const QString& id = {});
    void silence(const Source& source, const Silence& silence);
    void setWebhooks(const std::vector<Webhook>& webhooks);
    /// They need not be saved ones. With none, the desktop gets it.
    void sendTest(const std::vector<Webhook>& webhooks);

    OnCallState stateOf(const Source& source) const { return m_state.tracker.stateOf(source.key(), clockNow()); }
    QStringList problems() const;
    /// False until the incidents of earlier runs are known.
    bool hasReadIncidents() const { return m_hasReadIncidents; }
    const std::vector<TrackedIncident>& incidents() const { return m_state.tracker.incidents; }
    const LinkKeys& linkKeys() const { return m_keys; }

signals:
    void changed();
    void desktopNotice(const QString& title, const QString& text, qs::NoticeStage what);
    /// The error is empty if it arrived.
    void tested(const QString& webhook, const QString& error);

private:
    NoticeState m_state;
    bool m_hasReadIncidents = false;
    LinkKeys m_keys;
    /// The last exception that the dispatcher met.
    QString m_failure;
    Seconds m_failedAt{};
    /// By source: since when it has been seen without a break.
    QHash<QString, Instant> m_seenSince;
    ThreadedObject<Dispatcher> m_dispatcher;
};

} // namespace qs
