#include "models/rules/backlog.h"
#include "models/rules/gaugetext.h"

namespace qs {

namespace {

/// The server does not show who listens. It does show the two states in which a listener reads nothing.
struct NotifyHolders {
    std::vector<const Session*> stuck;
    /// Oldest first.
    std::vector<const Session*> inTransaction;
};

NotifyHolders notifyHoldersOf(const Sample& sample, Seconds longTransaction)
{
    NotifyHolders found;
    if (!sample.health().sessions.isKnown())
        return found;
    for (const Session& session : sample.health().sessions.value()) {
        if (session.isStuckListener())
            found.stuck.push_back(&session);
        else if (session.backendType == u"client backend" && !session.isMonitor && !session.isVacuum &&
                 session.transactionAge >= longTransaction)
            found.inTransaction.push_back(&session);
    }
    std::sort(found.inTransaction.begin(), found.inTransaction.end(),
              [](const Session* a, const Session* b) { return a->transactionAge > b->transactionAge; });
    return found;
}

void blameNotifyHolder(const NotifyHolders& holders, bool seesSessions, Finding& finding)
{
    const QString serverLog = "Once the queue is half full, the server's log names the listener's pid.";
    QStringList all;
    for (const Session* session : holders.stuck.empty() ? holders.inTransaction : holders.stuck)
        all << describeSession(*session);
    if (!holders.stuck.empty()) {
        const Session& listener = *holders.stuck.front();
        finding.summary += say(", held by %1, whose client has stopped reading", all.front());
        finding.cause = "The server waits to send notifications to that client, and keeps all that came after.";
        finding.nextStep = say("Restart that client, or end pid %1. It has no transaction to commit.", listener.id.pid);
        finding.actions << say("terminate-session:%1", listener.id.pid);
        finding.addSession(listener);
    } else if (!all.isEmpty()) {
        finding.summary += say(", probably held by %1", all.front());
        finding.cause = "A session that has run LISTEN reads no notification while it is in a transaction. The server "
                        "does not show which sessions listen; this is the oldest open transaction.";
        finding.nextStep = say("Find out whether pid %1 has run LISTEN. If it has, end its transaction. %2",
                               holders.inTransaction.front()->id.pid, serverLog);
        finding.addSession(*holders.inTransaction.front());
    } else {
        finding.cause = seesSessions ? "A listener is not reading, but it was not found: no session is in a long "
                                       "transaction, and none waits for its client."
                                     : "A listener is not reading. Without pg_monitor, this role cannot see which.";
        finding.nextStep = "Restart the clients that run LISTEN. " + serverLog;
    }
    finding.evidence.emplace_back("holders", all.mid(0, 10));
}

Outcome judgeNotifyQueue(const RuleInput& input)
{
    // Listeners that read keep the queue within a few pages.
    constexpr qint64 unusualBytes = 8 << 20;
    const Sample& sample = input.sample();
    if (sample.server.isKnown() && sample.server->isStandby)
        return {.whyNotApplicable = "a standby has no NOTIFY queue"};
    if (const QString why = whyNotCurrent(sample.health().notifyQueue, sample.at); !why.isEmpty())
        return {.allUnknown = true, .whyUnknown = why};
    const Gauge& queue = sample.health().notifyQueue.value();
    const Subject subject{"NOTIFY queue"};
    const double percent = queue.percent().value_or(0);
    const NotifyHolders holders = notifyHoldersOf(sample, input.holdTimes.fit(10s));

    auto level = input.level(subject, percent);
    if (!level && queue.used.value() >= unusualBytes) {
        const bool fillsSoon = queue.growth.isSteady && queue.growth.watchedFor >= input.holdTimes.fit(1min) &&
                               queue.timeLeft().value_or(Seconds::max()) < 24h;
        if (!holders.stuck.empty() || fillsSoon)
            level = Severity::Warning;
        else if (!holders.inTransaction.empty())
            level = Severity::Info;
    }
    if (!level)
        return {};

    // The last page is never filled, and a small queue has few.
    const bool isFull = queue.limit.value_or(0) - queue.used.value() <= 16384;
    Finding finding{.subject = subject,
                    .severity = *level,
                    .summary = isFull ? "the NOTIFY queue is full"
                                      : say("the NOTIFY queue is %1 full (%2)", formatPercent(percent),
                                            formatBytes(queue.used.value())),
                    .sql = evidenceSql("notify_queue", input, {}),
                    .delays = isFull ? queueIdsOf(sample) : std::vector<QueueId>()};
    blameNotifyHolder(holders, sample.server.isKnown() && sample.server->seesAllSessions, finding);
    finding.cause += " While the queue is full, every transaction that runs NOTIFY fails. " + describeRunOut(queue);
    addGaugeFacts(queue, finding);
    return {{finding}};
}

} // namespace

Rule notifyQueueRule()
{
    return {.id = "notify-queue",
            .defaults = {LimitUnit::Number, {.warning = 10, .critical = 50, .hold = 4s}},
            .measure = "percent of the NOTIFY queue",
            .judge = judgeNotifyQueue,
            .scope = RuleScope::ServerStatistics,
            .check = {"The NOTIFY queue has room, and no listener is seen to hold it."}};
}

} // namespace qs
