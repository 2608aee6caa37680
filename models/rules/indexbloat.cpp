#include "models/rules/backlog.h"

namespace qs {

static Outcome judgeIndexBloat(const RuleInput& input)
{
    constexpr qint64 worthAWarning = 8 << 20;
    Outcome outcome;
    for (const TableStats& table : input.sample().tables) {
        outcome.allUnknown = outcome.allUnknown || !table.indexes.isKnown() || !table.deadTuples.isKnown();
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
                 .cause = "An earlier backlog or a held horizon grew it, and vacuum never shrinks an index.",
                 .nextStep = "Rebuild it with REINDEX INDEX CONCURRENTLY.",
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
            .judge = judgeIndexBloat};
}

} // namespace qs
