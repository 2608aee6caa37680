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
Rule scheduleOverdueRule();
Rule arrivalsStoppedRule();
Rule pruningStoppedRule();
Rule lockBlockedRule();
Rule connectionsExhaustedRule();
Rule horizonHeldRule();
Rule vacuumBehindRule();
Rule staleStatisticsRule();
Rule fetchIndexRule();
Rule watchIndexRule();
Rule indexBloatRule();
Rule genericPlanRule();
Rule historyScanRule();
Rule wraparoundRule();
Rule subxactOverflowRule();
Rule deadTuplesRule();
Rule standbyBehindRule();
Rule notifyQueueRule();
Rule notifyLockRule();
Rule sequenceExhaustedRule();
Rule multixactWraparoundRule();
Rule walRetainedRule();
Rule tableGrowingRule();
Rule invalidIndexRule();
Rule undoHistoryRule();
Rule checkpointBlockedRule();

const std::vector<Rule>& allRules()
{
    static const std::vector<Rule> rules{
        connectionLostRule(),   jobsBlockedRule(),       jobsUnaccountedRule(),      jobCrashLoopRule(),
        retryStormRule(),       jobUnclaimableRule(),    jobsPassedOverRule(),       clockOffsetRule(),
        headOfLineRule(),       stuckJobsRule(),         consumerLostRule(),         consumerStalledRule(),
        partitionBacklogRule(), underCapacityRule(),     failureSpikeRule(),         jobsExpiringRule(),
        upgradeStuckRule(),     upgradePendingRule(),    backlogAgeRule(),           backlogGrowingRule(),
        waitTargetRule(),       jobsHurtRule(),          scheduleOverdueRule(),      arrivalsStoppedRule(),
        pruningStoppedRule(),   lockBlockedRule(),       connectionsExhaustedRule(), horizonHeldRule(),
        vacuumBehindRule(),     staleStatisticsRule(),   fetchIndexRule(),           watchIndexRule(),
        indexBloatRule(),       genericPlanRule(),       historyScanRule(),          wraparoundRule(),
        subxactOverflowRule(),  deadTuplesRule(),        standbyBehindRule(),        notifyQueueRule(),
        notifyLockRule(),       sequenceExhaustedRule(), multixactWraparoundRule(),  walRetainedRule(),
        tableGrowingRule(),     invalidIndexRule(),      undoHistoryRule(),          checkpointBlockedRule()};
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
