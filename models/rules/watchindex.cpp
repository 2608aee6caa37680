#include "models/rules/backlog.h"
#include "models/rules/vacuumstate.h"

namespace qs {

static Outcome judgeWatchIndex(const RuleInput& input)
{
    return forEachTable(input, [&](const TableStats& table, const Subject& subject, Outcome& outcome) {
        if (!table.unindexedStates.isKnown())
            return markUnknown(outcome, subject, "what it costs to count " + table.name,
                               table.error.isEmpty() ? table.unindexedStates.reason() : table.error);
        if (table.unindexedStates->isEmpty())
            return;
        outcome.firing.push_back(
            {.subject = subject,
             .severity = Severity::Info,
             .summary =
                 say("the %1 jobs of %2 cannot be counted cheaply", table.unindexedStates->join(" and "), table.name),
             .cause = "The table is too large to scan, and no index holds just those rows, so they are estimated or "
                      "unknown.",
             .nextStep = "Add a small partial index for each, if you want them exact.",
             .evidence = {{"states", table.unindexedStates.value()}, {"live_tuples", table.liveTuples}},
             .sql = evidenceSql("indexes", input, subject),
             .actions = {"add-watch-index:" + table.name}});
    });
}

Rule watchIndexRule()
{
    return {.id = "watch-index",
            .judge = judgeWatchIndex,
            .scope = RuleScope::JobStatistics,
            .check = {"The jobs of each table can be counted cheaply."}};
}

} // namespace qs
