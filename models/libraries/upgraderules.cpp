#include "models/libraries/libraries.h"
#include "models/rules/backlog.h"

namespace qs {

/// Asks one hook of every library about every table.
template <auto hook>
static Outcome judgeByLibraries(const RuleInput& input)
{
    return forEachTable(input, [&](const TableStats& table, const Subject& subject, Outcome& outcome) {
        if (!table.schema.isKnown()) {
            outcome.unknown.push_back(subject);
            return;
        }
        for (const Library& library : allLibraries()) {
            if (const auto finding = library.*hook ? (library.*hook)(input, table) : std::nullopt)
                outcome.firing.push_back(*finding);
        }
    });
}

Rule upgradePendingRule()
{
    return {.id = "upgrade-pending",
            .linger = 0s,
            .judge = judgeByLibraries<&Library::pendingUpgrade>,
            .scope = RuleScope::Source,
            .check = {"No known upgrade of a queue library is pending."}};
}

Rule upgradeStuckRule()
{
    return {.id = "upgrade-stuck",
            .linger = 0s,
            .judge = judgeByLibraries<&Library::stuckUpgrade>,
            .scope = RuleScope::Source,
            .check = {"No migration of a queue library is stuck."}};
}

} // namespace qs
