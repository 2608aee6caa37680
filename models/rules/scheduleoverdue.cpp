#include "models/rules/backlog.h"

namespace qs {

static Outcome judgeChores(const RuleInput& input)
{
    Outcome outcome;
    for (const TableStats& table : input.sample().tables) {
        outcome.allUnknown = outcome.allUnknown || !table.chores.isKnown();
        std::map<QString, size_t> findingOf;
        for (const Chore& chore : table.chores.valueOr({})) {
            if (chore.silentFor <= chore.allowed)
                continue;
            if (findingOf.try_emplace(chore.name, outcome.firing.size()).second) {
                outcome.firing.push_back(
                    {.subject = {chore.name, table.name},
                     .summary =
                         say("%1's %2 has not run for %3", table.system, chore.name, formatDuration(chore.silentFor)),
                     .cause = "No process is doing the library's periodic work, so jobs that it should create, release "
                              "or rescue never appear. The queue can look empty and healthy meanwhile.",
                     .nextStep = "Check that at least one process runs with scheduling and supervision switched on.",
                     .evidence = {{"which", chore.name},
                                  {"silent", chore.silentFor},
                                  {"since", formatClock(input.sample().at - chore.silentFor)}},
                     .sql = chore.sql});
            }
            if (!chore.queue.isEmpty())
                outcome.firing[findingOf[chore.name]].delays.push_back({table.system, table.name, chore.queue});
        }
    }
    return outcome;
}

Rule scheduleOverdueRule()
{
    return {.id = "schedule-overdue", .defaults = {.limits = {.hold = 2s}}, .judge = judgeChores};
}

} // namespace qs
