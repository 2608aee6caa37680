#include "models/rules/backlog.h"
#include "models/rules/vacuumstate.h"

namespace qs {

static Outcome judgeHistoryScan(const RuleInput& input)
{
    const Sample& sample = input.sample();
    return forEachTable(input, [&](const TableStats& table, const Subject& subject, Outcome& outcome) {
        if (!table.readLoad.isKnown())
            markUnknown(outcome, subject, "how much others read from " + table.name, table.readLoad.reason());
        if (!table.readLoad.isKnown() || !table.readLoad->isHeavy())
            return;
        const ReadLoad& load = table.readLoad.value();
        qint64 unfinished = 0;
        std::vector<QueueId> queues;
        for (const QueueStats& queue : sample.queues) {
            if (queue.id.table == table.name) {
                // Uncounted jobs would pass for history. Running ones are too few to matter.
                const auto ready = input.bounds(queue.ready).highest();
                if (!ready || queue.scheduled.isLowerBound())
                    return markUnknown(outcome, subject, "the depth of " + queue.id.name, queue.ready.reason());
                unfinished += *ready;
                for (const Count* others : {&queue.scheduled, &queue.running})
                    unfinished += others->isKnown() ? others->value() : 0;
                queues.push_back(queue.id);
            }
        }
        const auto live = input.bounds(table.liveTuples).figure();
        const auto dead = input.bounds(table.deadTuples).figure();
        if (!live || !dead)
            return markUnknown(outcome, subject, "the rows of " + table.name, table.liveTuples.reason());
        // Where the rows being read may be the backlog or dead ones, other rules have the answer.
        const qint64 history = *live - unfinished;
        const bool otherwiseExplained =
            !slowQueues(sample, table.name).empty() || load.readPerChange() <= static_cast<double>(unfinished);
        if (history < std::max({qint64(5000), unfinished * 4, *dead}) || otherwiseExplained)
            return;
        outcome.firing.push_back(
            {.subject = subject,
             .summary = say("the work on %1 reads about %2 rows for each one it changes", table.name,
                            formatNumber(load.readPerChange())),
             .cause = say("A statement reads the ≈%1 finished rows too, so it gets slower as history grows. No index "
                          "is missing.",
                          formatCount(history)),
             .nextStep = say("Have the statement list the states it wants: %1. Leaving the state out, or testing it "
                             "with <>, cannot use the index.",
                             input.history.sqlOf(table.name).unfinished),
             .evidence = {{"rows_read_per_row_changed", load.readPerChange()},
                          {"rows_read_per_second", load.readPerSecond},
                          {"statement", load.statement.isEmpty()
                                            ? "unknown: not read yet, or pg_stat_statements is missing"
                                            : load.statement},
                          {"sargable_form", input.history.sqlOf(table.name).unfinished}},
             .sql = evidenceSql("reads", input, subject),
             .delays = queues});
    });
}

Rule historyScanRule()
{
    return {.id = "history-scan",
            .defaults = {.limits = {.hold = 2s}},
            .judge = judgeHistoryScan,
            .scope = RuleScope::JobStatistics,
            .check = {"No statement reads through the finished jobs again and again."}};
}

} // namespace qs
