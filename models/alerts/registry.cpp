#include "models/alerts/registry.h"

namespace qs {

// The two about upgrades are in models/libraries, and each other has a file in models/rules.
Rule connectionLostRule();
Rule jobsBlockedRule();
Rule jobsUnaccountedRule();
Rule jobCrashLoopRule();
Rule retryStormRule();
Rule jobUnclaimableRule();
Rule jobsPassedOverRule();
Rule clockOffsetRule();
Rule headOfLineRule();
Rule stuckJobsRule();
Rule consumerLostRule();
Rule consumerStalledRule();
Rule partitionBacklogRule();
Rule underCapacityRule();
Rule failureSpikeRule();
Rule jobsExpiringRule();
Rule upgradeStuckRule();
Rule upgradePendingRule();
Rule backlogAgeRule();
Rule backlogGrowingRule();
Rule waitTargetRule();
Rule jobsHurtRule();

static std::vector<Rule> jobRules()
{
    return {connectionLostRule(),   jobsBlockedRule(),    jobsUnaccountedRule(), jobCrashLoopRule(),
            retryStormRule(),       jobUnclaimableRule(), jobsPassedOverRule(),  clockOffsetRule(),
            headOfLineRule(),       stuckJobsRule(),      consumerLostRule(),    consumerStalledRule(),
            partitionBacklogRule(), underCapacityRule(),  failureSpikeRule(),    jobsExpiringRule(),
            upgradeStuckRule(),     upgradePendingRule(), backlogAgeRule(),      backlogGrowingRule(),
            waitTargetRule(),       jobsHurtRule()};
}

const std::vector<Rule>& allRules()
{
    static const std::vector<Rule> rules = [] {
        std::vector<Rule> all = jobRules();
        for (const std::vector<Rule>& group : {recurringRules(), serverRules()})
            all.insert(all.end(), group.begin(), group.end());
        return all;
    }();
    return rules;
}

RuleBook defaultRuleBook()
{
    RuleBook book;
    for (const Rule& rule : allRules())
        book[rule.id] = rule.defaults;
    return book;
}

} // namespace qs
