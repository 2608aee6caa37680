#include "models/libraries/boringnode/findings.h"

#include "models/rules/backlog.h"

namespace qs {

std::optional<Finding> pendingBoringnodeUpgrade(const RuleInput& input, const TableStats& table)
{
    const auto& state = table.schema->boringnode;
    if (!state || !state->needsUpgrade())
        return std::nullopt;
    Finding finding{.subject = Subject::of(table),
                    .severity = Severity::Info,
                    .summary = say("@boringnode/queue's schedules have %1, which 0.8 cannot use",
                                   state->layout == BoringnodeState::V07 ? "0.7's layout" : "a half-upgraded layout"),
                    .cause = "On a SQL store, 0.8's workers process no job until the schedules are upgraded; on Redis, "
                             "they run no schedule.",
                    .nextStep = "If you have deployed 0.8 or mean to, stop every 0.7 process and upgrade.",
                    .evidence = {{"layout", state->layoutName()}, {"written_by", state->writer}},
                    .actions = {"upgrade-boringnode"}};
    for (const QueueStats& queue : input.sample().queues) {
        if (queue.id.table == table.name &&
            fetchActivityOf(input.history, queue, stallLimit(input.holdTimes), input.holdTimes).state ==
                FetchActivity::Stalled)
            finding.delays.push_back(queue.id);
    }
    if (!finding.delays.empty())
        finding.summary += "; that is likely why no job is taken";
    return finding;
}

} // namespace qs
