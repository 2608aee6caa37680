#include "models/rules/backlog.h"
#include "models/rules/gaugetext.h"

namespace qs {

static Finding invalidIndexFinding(const RuleInput& input, const QString& table,
                                   const std::vector<const InvalidIndex*>& indexes)
{
    QStringList names;
    bool allAreCopies = true;
    bool anyTakesWrites = false;
    for (const InvalidIndex* index : indexes) {
        names << index->name;
        allAreCopies = allAreCopies && index->isCopy;
        anyTakesWrites = anyTakesWrites || index->takesWrites;
    }
    const bool one = names.size() == 1;
    return {.subject = {table, table},
            .summary = one ? say("index %1 is INVALID", names.front())
                           : say("%1 has %2 INVALID indexes, such as %3", table, names.size(), names.front()),
            .cause = say("%1 did not finish, and nothing is working on %2 now. No query can use an INVALID index%3.",
                         allAreCopies ? "A REINDEX CONCURRENTLY" : "A concurrent build, rebuild or drop",
                         one ? "it" : "them", anyTakesWrites ? ", but every write still updates it" : ""),
            .nextStep =
                say("Drop %1 with DROP INDEX CONCURRENTLY. %2", one ? "it" : "them",
                    allAreCopies ? "If the rebuild is scheduled, give it a longer timeout, or it leaves another."
                                 : "Then run the migration that failed again."),
            .evidence = {{"indexes", names}},
            .sql = evidenceSql("invalid_indexes", input, {}),
            .actions = {"drop-invalid-indexes:" + table}};
}

static Outcome judgeInvalidIndexes(const RuleInput& input)
{
    const Sample& sample = input.sample();
    const auto& invalid = sample.health().invalidIndexes;
    if (const QString why = whyNotCurrent(invalid, sample.at); !why.isEmpty())
        return {.allUnknown = true, .whyUnknown = why};
    if (!invalid->empty() && (!sample.server.isKnown() || sample.server->isStandby))
        return {.allUnknown = true,
                .whyUnknown =
                    say("%1 is INVALID, and only the primary shows whether it is being built", invalid->front().name)};

    Outcome outcome;
    std::map<QString, std::vector<const InvalidIndex*>> byTable;
    for (const InvalidIndex& index : invalid.value()) {
        if (!index.isInUse) {
            byTable[index.table].push_back(&index);
        } else if (const Subject subject{index.table, index.table}; input.isOpen(subject)) {
            // A new build on the table does not mend what an earlier one left.
            outcome.unknown.push_back(subject);
            outcome.whyUnknown = say("an index of %1 is being built or dropped", index.table);
        }
    }
    for (const auto& [table, indexes] : byTable)
        outcome.firing.push_back(invalidIndexFinding(input, table, indexes));
    return outcome;
}

Rule invalidIndexRule()
{
    return {.id = "invalid-index",
            .defaults = {.limits = {.hold = 4s}},
            .judge = judgeInvalidIndexes,
            .scope = RuleScope::ServerStatistics,
            .check = {"No failed build has left an INVALID index."}};
}

} // namespace qs
