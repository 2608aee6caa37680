#include "models/rules/backlog.h"

namespace qs {

static Outcome judgeGenericPlans(const RuleInput& input)
{
    const Sample& sample = input.sample();
    Outcome outcome{.allUnknown = !sample.health().genericPlans.isKnown()};
    if (sample.tables.empty())
        return outcome;
    for (const ForcedGenericPlan& forced : sample.health().genericPlans.valueOr({})) {
        outcome.firing.push_back({.subject = {forced.where},
                                  .summary = "plan_cache_mode = force_generic_plan is set for " + forced.where,
                                  .cause = "Prepared statements are then planned without their values, which can turn "
                                           "a queue's index lookup into a scan of its whole history.",
                                  .nextStep = say("Run %1 Then have the workers reconnect.", forced.reset),
                                  .evidence = {{"set_for", forced.where}},
                                  .sql = evidenceSql("plan_cache_mode", input, {})});
    }
    return outcome;
}

Rule genericPlanRule()
{
    return {.id = "generic-plan", .linger = 0s, .judge = judgeGenericPlans};
}

} // namespace qs
