#include "models/rules/backlog.h"
#include "models/rules/gaugetext.h"

namespace qs {

static Outcome judgeNotifyLock(const RuleInput& input)
{
    const Sample& sample = input.sample();
    if (sample.server.isKnown() && sample.server->isStandby)
        return {.whyNotApplicable = "nothing runs NOTIFY on a standby"};
    if (const QString why = whyNotCurrent(sample.health().notifyLock, sample.at); !why.isEmpty())
        return {.allUnknown = true, .whyUnknown = why};
    const NotifyLock& lock = sample.health().notifyLock.value();
    const Subject subject{"NOTIFY lock"};
    const qint64 waiting = std::ssize(lock.waiters);
    const bool isStuck = waiting > 0 && lock.heldFor >= 1s;
    const auto level = input.level(subject, static_cast<double>(waiting));
    if (!level && !isStuck)
        return {};

    const Session* holder = lock.holder ? sample.session(*lock.holder) : nullptr;
    Finding finding{.subject = subject,
                    .severity = level.value_or(Severity::Warning),
                    .summary = say("%1 to commit, behind the lock that NOTIFY takes",
                                   waiting == 1 ? "1 session waits" : formatCount(waiting, "session") + " wait"),
                    .cause = "Transactions that have run NOTIFY commit one at a time, across the whole server.",
                    .nextStep =
                        "Send fewer notifications: add jobs in batches, or turn the library's NOTIFY off and let the "
                        "workers poll.",
                    .evidence = {{"waiting", waiting}},
                    .sql = evidenceSql("notify_lock", input, {})};
    if (holder) {
        finding.addSession(*holder);
        finding.evidence.emplace_back("holder_waits_for", holder->waitEvent);
    }
    if (holder && holder->waitEvent == u"IPC: SyncRep") {
        finding.cause +=
            say(" The one that has its turn, %1, waits for a synchronous standby.", describeSession(*holder));
        if (isStuck)
            finding.nextStep = "Bring the synchronous standby back, or take it out of synchronous_standby_names.";
    } else if (holder && isStuck) {
        finding.cause +=
            say(" %1 has been committing for at least %2.", describeSession(*holder), formatDuration(lock.heldFor));
        finding.nextStep = say("Find out why the commit of pid %1 is slow. Look first at the disk that holds the WAL.",
                               holder->id.pid);
    }
    const QSet<int> waiters(lock.waiters.begin(), lock.waiters.end());
    for (const TableStats& table : sample.tables) {
        if (std::none_of(table.sessionPids.begin(), table.sessionPids.end(),
                         [&](int pid) { return waiters.contains(pid); }))
            continue;
        finding.tables << table.name;
        const auto queues = queueIdsOf(sample, table.name);
        finding.delays.insert(finding.delays.end(), queues.begin(), queues.end());
    }
    return {{finding}};
}

Rule notifyLockRule()
{
    return {.id = "notify-lock",
            .defaults = {LimitUnit::Number, {.warning = 5, .critical = 50, .hold = 4s}},
            .measure = "waiting sessions",
            .judge = judgeNotifyLock,
            .scope = RuleScope::ServerStatistics,
            .check = {"Commits do not queue for the lock that NOTIFY takes."}};
}

} // namespace qs
