#include "models/rules/backlog.h"
#include "models/rules/vacuumstate.h"

namespace qs {

static Outcome judgeIndexBloat(const RuleInput& input)
{
    constexpr qint64 worthAWarning = 8 << 20;
    Outcome outcome;
    for (const TableStats& table : input.sample().tables) {
        if (!table.indexes.isKnown() || !table.deadTuples.isKnown()) {
            outcome.allUnknown = true;
            markUnknown(outcome, Subject::of(table), "how large the indexes of " + table.name + " should be",
                        table.indexes.isKnown() ? table.deadTuples.reason() : table.indexes.reason());
        }
        for (const IndexStats& index :
             table.deadTuples.isKnown() ? table.indexes.valueOr({}) : std::vector<IndexStats>()) {
            const Subject subject{index.name, table.name};
            const auto level = input.level(subject, index.bloat());
            if (!index.isBloated() && !(level && index.bytes >= worthAWarning))
                continue;
            const qint64 expected = index.expectedBytes.value_or(0);
            outcome.firing.push_back(
                {.subject = subject,
                 .severity = level && index.bytes >= worthAWarning ? *level : Severity::Info,
                 .summary = say("index %1 takes %2 where its rows need about %3", index.name, formatBytes(index.bytes),
                                formatBytes(expected)),
                 .cause = "It once held many more entries, and vacuum never makes an index smaller.",
                 .nextStep = say("Run REINDEX INDEX CONCURRENTLY %1;", index.name),
                 .evidence = {{"index", index.name}, {"bytes", index.bytes}, {"expected_bytes", expected}},
                 .sql = evidenceSql("indexes", input, subject),
                 .actions = {"reindex:" + index.name},
                 .delays =
                     index.fit == IndexFit::Serves ? queuesSlowedByDebris(input, table) : std::vector<QueueId>()});
        }
    }
    return outcome;
}

Rule indexBloatRule()
{
    return {.id = "index-bloat",
            .defaults = {LimitUnit::Number, {.warning = 10, .hold = 4s}},
            .measure = "times its needed size",
            .judge = judgeIndexBloat,
            .scope = RuleScope::ServerStatistics,
            .check = {"No index is much larger than its rows need."}};
}

} // namespace qs
