#include "models/figures/indexfit.h"
#include "models/rules/backlog.h"
#include "models/rules/vacuumstate.h"

namespace qs {

static Outcome judgeStatistics(const RuleInput& input)
{
    return forEachQueue(input, [&](const QueueStats& queue, const Subject& subject, Outcome& outcome) {
        const TableStats& table = input.tableOf(queue);
        if (!table.indexes.isKnown())
            markUnknown(outcome, subject, "the indexes of " + table.name, table.indexes.reason());
        if (!table.indexes.isKnown() || !queue.fetch.isKnown() || !queue.fetch->sorts || !queue.fetch->isSlow())
            return;
        const FetchCost& fetch = queue.fetch.value();
        const auto unserved = unservedPartitions(table);
        const bool lacksIndex = std::any_of(unserved.begin(), unserved.end(), [&](const UnservedPartition& each) {
            return fetch.partitions.contains(each.partition->bareName);
        });
        const Bounds ready = input.bounds(queue.ready);
        const qint64 farMore = qRound64(fetch.estimatedRows * 10);
        if (lacksIndex || ready.provesBelow(farMore))
            return;
        if (!ready.provesAtLeast(farMore))
            return markUnknown(outcome, subject, "the depth of " + subject.name, queue.ready.reason());
        Finding finding{
            .subject = subject,
            .summary = say("the planner expects %1 ready in %2 where there are %3, and avoids the fetch index",
                           formatCount(qRound64(fetch.estimatedRows), "job"), subject.name, formatReading(queue.ready)),
            .cause = "The table's statistics date from before the backlog, so sorting it all looks cheap.",
            .nextStep = say("Run ANALYZE %1.", table.name),
            .evidence = {{"estimated_rows", fetch.estimatedRows}, {"ready", queue.ready}},
            .sql = say("EXPLAIN %1;\n%2", fetchSql(input, subject), evidenceSql("vacuum", input, subject)),
            .actions = {"vacuum:" + table.name},
            .delays = {queue.id}};
        finding.addFetch(fetch);
        outcome.firing.push_back(finding);
    });
}

Rule staleStatisticsRule()
{
    return {.id = "stale-statistics",
            .defaults = {LimitUnit::None, {.hold = 4s}, true},
            .judge = judgeStatistics,
            .scope = RuleScope::JobStatistics,
            .check = {"No fetch is slow because of old statistics."}};
}

} // namespace qs
