#pragma once

#include "models/alerts/verdict.h"
#include "models/history/archive.h"
#include "models/monitor/requests.h"
#include "models/monitor/source.h"
#include "models/plans/journal.h"

#include <QObject>

#include <functional>
#include <vector>

namespace qs {

/// What a source can do. Views ask this, and never which kind of store it is.
struct Capabilities {
    /// Subtransactions, vacuum, indexes and the like.
    bool showsServerHealth = false;
    bool showsSessions = false;
    bool browsesJobs = false;
    bool findsOtherTables = false;
    /// Actions can be planned from here. A read-only source still shows each plan, with its refusal.
    bool runsActions = false;
    bool keepsHistory = false;
};

/// One source as views and presenters see it. Nothing here changes the source or how it is watched.
class SourceView : public QObject
{
    Q_OBJECT

public:
    virtual const Source& source() const = 0;
    /// What the user named: the source itself, or the `serve` that shows it.
    virtual const Source& origin() const { return source(); }
    /// Source::key, as the process that watches it has it.
    virtual QString location() const { return source().key(); }
    virtual Capabilities capabilities() const = 0;
    virtual Seconds interval() const = 0;
    /// The present, by the clock that stamps this source's figures. Use it for their age.
    virtual Instant now() const = 0;

    /// Since when there are figures, here or in the `serve` that shows it.
    virtual Instant watchedSince() const { return history().startedAt(); }
    virtual const History& history() const = 0;
    const Sample& latest() const { return history().latest(); }
    /// Those last seen, or before that the history file's.
    virtual const std::vector<QueueId>& queues() const = 0;
    /// The actions run on this database, from here or from the command line.
    virtual const Reading<std::vector<JournalEntry>>& journal() const = 0;

    /// This watch's alerts, in the order of AlertBook::alerts().
    virtual const std::vector<Alert>& alerts() const = 0;
    /// This watch's alerts and then the history file's, valid until the next update.
    virtual std::vector<const Alert*> allAlerts() const = 0;
    /// Null if there is none with that id.
    const Alert* alert(const QString& id) const;

    /// Whether the latest sample is connected and recent enough to pass for the present.
    virtual bool isLive() const = 0;
    /// Since the last sample that had a connection, or since the start.
    virtual Seconds silentFor() const = 0;
    virtual Verdict verdict() const = 0;
    virtual Health healthOf(const QueueId& queue) const = 0;
    virtual std::optional<WaitTarget> waitTargetOf(const QueueId& queue) const = 0;
    /// Deploys and other markers of the whole source, oldest first.
    virtual const std::vector<Marker>& marks() const = 0;

    /// Whether the stored queues and alerts have been loaded.
    virtual bool hasReadPast() const = 0;
    /// Whether something that was watched is missing from the stored history.
    virtual bool hasLostPolls() const = 0;
    /// Reads stored series, if it keeps history. It answers later, on this thread, if the context is still alive.
    virtual void recall(const QueueId& queue, TimeRange range, Seconds step, QObject* context,
                        std::function<void(StoredHistory)> take) const = 0;
    /// The same for the wait and run times of a queue, or with an empty one of all.
    virtual void recallTimes(const QueueId& queue, TimeRange range, QObject* context,
                             std::function<void(TimesByKind)> take) const = 0;

    /// It answers again and again as matches come, until they have ended or there is an error.
    [[nodiscard]] virtual SourceRequest searchJobs(const JobSearch& search, ResultHandler<JobMatches> answer) const = 0;
    [[nodiscard]] virtual SourceRequest readJob(const JobRef& job, bool withPayload,
                                                ResultHandler<JobDetail> answer) const = 0;
    /// Tables that look like a queue and are not watched yet.
    [[nodiscard]] virtual SourceRequest findOtherTables(ResultHandler<std::vector<Proposal>> answer) const = 0;

signals:
    /// A sample arrived, or one is overdue.
    void updated();
};

/// Why a source cannot be called well for what is not seen; empty if it can. Every output goes by this.
QString whyBlind(const SourceView& monitor);
/// The same where somebody should be woken for it, which a passing moment is not worth.
QString whyUnseen(const SourceView& monitor);

} // namespace qs
