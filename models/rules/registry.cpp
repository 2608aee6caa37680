#include "models/rules/rule.h"

namespace qs {

// One line for each rule. The two about upgrades are in models/libraries, and each other has a file in this folder.
#define QUEUESCOPE_RULES(X)                                                                                            \
    X(connectionLostRule)                                                                                              \
    X(lockBlockedRule)                                                                                                 \
    X(scheduleOverdueRule)                                                                                             \
    X(headOfLineRule)                                                                                                  \
    X(connectionsExhaustedRule)                                                                                        \
    X(stuckJobsRule)                                                                                                   \
    X(consumerLostRule)                                                                                                \
    X(consumerStalledRule)                                                                                             \
    X(horizonHeldRule)                                                                                                 \
    X(vacuumBehindRule)                                                                                                \
    X(staleStatisticsRule)                                                                                             \
    X(fetchIndexRule)                                                                                                  \
    X(watchIndexRule)                                                                                                  \
    X(indexBloatRule)                                                                                                  \
    X(genericPlanRule)                                                                                                 \
    X(historyScanRule)                                                                                                 \
    X(partitionBacklogRule)                                                                                            \
    X(underCapacityRule)                                                                                               \
    X(failureSpikeRule)                                                                                                \
    X(jobsExpiringRule)                                                                                                \
    X(upgradeStuckRule)                                                                                                \
    X(upgradePendingRule)                                                                                              \
    X(wraparoundRule)                                                                                                  \
    X(subxactOverflowRule)                                                                                             \
    X(deadTuplesRule)                                                                                                  \
    X(backlogAgeRule)                                                                                                  \
    X(backlogGrowingRule)

#define QUEUESCOPE_DECLARE(name) Rule name();
#define QUEUESCOPE_CALL(name) name(),
QUEUESCOPE_RULES(QUEUESCOPE_DECLARE)

const std::vector<Rule>& allRules()
{
    static const std::vector<Rule> rules{QUEUESCOPE_RULES(QUEUESCOPE_CALL)};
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
