#pragma once

#include "models/monitor/servelink.h"
#include "models/monitor/sourceview.h"
#include "models/monitor/watchstyle.h"

#include <QSet>
#include <QTimer>

namespace qs {

/// One source of a `serve`, as that shows it. Until the first answer, one of these stands for them all.
class RemoteMonitor : public SourceView
{
    Q_OBJECT
public:
    /// The link and the config must outlive it.
    RemoteMonitor(ServeLink& link, const Config& config, WatchStyle style);

    /// Empty until the first answer.
    const QString& id() const { return m_listed.id; }
    const ServeLink& link() const { return m_link; }
    void accept(ServeUpdate::OfSource update, Seconds clockOffset);
    void loseContact(const QString& why);
    void send(const SourceCommand& command);
    OnCallState onCall() const { return m_live.onCall; }

    const Source& source() const override { return m_source; }
    const Source& origin() const override { return m_link.address(); }
    QString location() const override { return m_listed.location; }
    Capabilities capabilities() const override;
    Seconds interval() const override { return m_live.interval; }
    Instant now() const override { return clockNow() + m_clockOffset; }
    Instant watchedSince() const override;
    const History& history() const override { return m_history; }
    const std::vector<QueueId>& queues() const override { return m_queues; }
    const Reading<std::vector<JournalEntry>>& journal() const override { return m_journal; }
    const std::vector<Alert>& alerts() const override { return m_alerts; }
    std::vector<const Alert*> allAlerts() const override;
    bool isLive() const override { return m_live.isLive && isInContact(); }
    Seconds silentFor() const override { return now() - m_live.heardAt; }
    Verdict verdict() const override;
    Health healthOf(const QueueId& queue) const override;
    std::optional<WaitTarget> waitTargetOf(const QueueId& queue) const override;
    const std::vector<Marker>& marks() const override { return m_past.marks; }
    bool hasReadPast() const override { return !m_history.isEmpty() || m_hasAnswer; }
    bool hasLostPolls() const override { return false; }
    void recall(const QueueId& queue, TimeRange range, Seconds step, QObject* context,
                std::function<void(StoredHistory)> take) const override;
    void recallTimes(const QueueId& queue, TimeRange range, QObject* context,
                     std::function<void(TimesByKind)> take) const override;
    SourceRequest searchJobs(const JobSearch& search, ResultHandler<JobMatches> answer) const override;
    SourceRequest readJob(const JobRef& job, bool withPayload, ResultHandler<JobDetail> answer) const override;
    SourceRequest findOtherTables(ResultHandler<std::vector<Proposal>> answer) const override;

signals:
    /// A command or a read of the history did not get through.
    void failed(const QString& why) const;

private:
    bool isInContact() const;
    void adopt(const ListedSource& listed);
    void acceptLive(LiveState live);
    /// Joins this account's journal with the server's, and sends the server what it lacks.
    void shareJournal(bool hasServerChanged);
    void addOwnEntries(const std::vector<JournalEntry>& own);
    template <typename T>
    void fetch(const QString& what, const QueueId& queue, TimeRange range, Seconds step, QObject* context,
               std::function<void(T)> take) const;

    ServeLink& m_link;
    const Config& m_config;
    WatchStyle m_style;
    ListedSource m_listed;
    /// With the user's own connection to that database, if the config has one.
    Source m_source;
    History m_history;
    /// Its sample is in the history.
    LiveState m_live;
    PastState m_past;
    std::vector<QueueId> m_queues;
    QHash<QueueId, QueueStanding> m_standings;
    /// The open ones, and those that have closed since it attached.
    std::vector<Alert> m_alerts;
    Reading<std::vector<JournalEntry>> m_journal;
    QString m_journalStamp;
    QSet<QString> m_sharedEntries;
    Seconds m_clockOffset{};
    std::optional<Instant> m_attachedAt;
    Instant m_answeredAt;
    bool m_hasAnswer = false;
    QString m_whyLost;
    QTimer m_staleTimer;
};

} // namespace qs
