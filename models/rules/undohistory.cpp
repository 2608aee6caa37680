#include "models/rules/backlog.h"
#include "models/rules/gaugetext.h"
#include "models/text/sqltext.h"

namespace qs {

/// The server counts no purged rows, so it is the time that shows them: the fetch is slow although it reads few.
static std::vector<QueueId> queuesSlowedByOldVersions(const Sample& sample)
{
    std::vector<QueueId> slowed;
    for (const QueueStats& queue : sample.queues) {
        if (queue.fetch.isKnown() && !queue.fetch->isSlow() && queue.fetch->time >= 20ms)
            slowed.push_back(queue.id);
    }
    return slowed;
}

static Outcome judgeUndoHistory(const RuleInput& input)
{
    const Sample& sample = input.sample();
    const Reading<UndoHistory>& history = sample.health().undoHistory;
    if (!sample.hasUndoHistory())
        return {.whyNotApplicable = "this is checked on MySQL only"};
    if (const QString why = whyNotCurrent(history, sample.at); !why.isEmpty())
        return {.allUnknown = true, .whyUnknown = why};
    const Subject subject{"undo history"};
    const auto level = input.level(subject, static_cast<double>(history->length));
    if (!level)
        return {};

    const QString length = formatCount(history->length, "transaction");
    Finding finding{.subject = subject,
                    .severity = *level,
                    .summary = say("the undo history has grown to %1", length),
                    .cause =
                        "The cause was not found: no old transaction is open. Purge may still be catching up after "
                        "one, or be slower than the writes.",
                    .nextStep = "See whether it shrinks. If not, look at innodb_purge_threads, and at XA RECOVER.",
                    .evidence = {{"history_length", history->length}},
                    .sql = evidenceSql("sessions", input, {}),
                    .delays = queuesSlowedByOldVersions(sample),
                    .size = static_cast<double>(history->length)};
    const Session* oldest = history->holders.empty() ? nullptr : sample.session(history->holders.front());
    if (oldest && oldest->transactionAge >= input.holdTimes.fit(30s)) {
        finding.summary =
            say("%1 keeps old rows from being purged: the undo history has %2", describeSession(*oldest), length);
        finding.cause =
            "Its transaction is the oldest that can hold purge back. InnoDB keeps every row version that is newer, "
            "and each fetch steps over the jobs that were finished since.";
        finding.nextStep =
            say("Have pid %1 finish, or end it, unless it is a backup that you need. Purge then catches up "
                "by itself.",
                oldest->id.pid);
        finding.addSession(*oldest);
        finding.actions << say("terminate-session:%1", oldest->id.pid);
    }
    return {.firing = {finding}};
}

Rule undoHistoryRule()
{
    return {.id = "undo-history",
            .defaults = {LimitUnit::Number, {.warning = 100'000, .critical = 5'000'000, .hold = 4s}},
            .measure = "transactions not purged",
            .judge = judgeUndoHistory,
            .scope = RuleScope::Source,
            .check = {"InnoDB purges old row versions in time."}};
}

} // namespace qs
