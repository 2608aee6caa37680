#include "models/rules/rule.h"

namespace qs {

static Outcome judgeSubxactOverflow(const RuleInput& input)
{
    const Subtransactions& seen = input.sample().subtransactions;
    if (!seen.overflowed.isKnown())
        return {.allUnknown = true};
    Outcome outcome;
    for (const Session& session : seen.overflowed.value()) {
        outcome.firing.push_back({.subject = {say("pid %1", session.id.pid)},
                                  .summary = say("%1 has overflowed its %2 subtransactions, which slows every session",
                                                 describeSession(session), subtransactionLimit),
                                  .evidence = {{"pid", session.id.pid},
                                               {"application", session.application},
                                               {"query", session.query},
                                               {"pg_subtrans_accesses_per_second", seen.slruAccesses}}});
    }
    return outcome;
}

Rule subxactOverflowRule()
{
    // An overflow is often briefer than a poll, so one sighting opens the alert and it outlasts the misses.
    return {.id = "subxact-overflow", .linger = 20s, .judge = judgeSubxactOverflow};
}

} // namespace qs
