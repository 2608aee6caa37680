#include "models/rules/backlog.h"

namespace qs {

static Outcome judgeChores(const RuleInput& input)
{
    Outcome outcome;
    for (const TableStats& table : input.sample().tables) {
        outcome.allUnknown = outcome.allUnknown || !table.periodicTasks.isKnown();
        std::map<QString, size_t> findingOf;
        for (const PeriodicTask& task : table.periodicTasks.valueOr({})) {
            if (task.silentFor <= task.allowed)
                continue;
            if (findingOf.try_emplace(task.name, outcome.firing.size()).second) {
                outcome.firing.push_back(
                    {.subject = {task.name, table.name},
                     .summary =
                         say("%1's %2 has not run for %3", table.system, task.name, formatDuration(task.silentFor)),
                     .cause = "No process is doing the library's periodic work, so jobs that it should create, release "
                              "or rescue never appear. The queue can look empty and healthy meanwhile.",
                     .nextStep = "Check that at least one process runs with scheduling and supervision switched on.",
                     .evidence = {{"which", task.name},
                                  {"silent", task.silentFor},
                                  {"since", formatClock(input.sample().at - task.silentFor)}},
                     .sql = input.history.sqlOf(table.name).periodicTasks});
            }
            if (!task.queue.isEmpty())
                outcome.firing[findingOf[task.name]].delays.push_back({table.system, table.name, task.queue});
        }
    }
    return outcome;
}

Rule scheduleOverdueRule()
{
    return {.id = "schedule-overdue", .defaults = {.limits = {.hold = 2s}}, .judge = judgeChores};
}

} // namespace qs
