#include "models/rules/backlog.h"

namespace qs {

static Outcome judgeGenericPlans(const RuleInput& input)
{
    const Sample& sample = input.sample();
    if (!sample.health().genericPlans.isKnown())
        return {.allUnknown = true, .whyUnknown = sample.health().genericPlans.reason()};
    if (sample.tables.empty())
        return {.whyNotApplicable = "there is no queue table"};
    Outcome outcome;
    for (const ForcedGenericPlan& forced : sample.health().genericPlans.value()) {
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
    return {.id = "generic-plan",
            .linger = 0s,
            .judge = judgeGenericPlans,
            .scope = RuleScope::ServerStatistics,
            .check = {"Generic plans are not forced on the workers."}};
}

} // namespace qs
