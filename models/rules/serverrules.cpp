#include "models/rules/rule.h"

namespace qs {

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

std::vector<Rule> serverRules()
{
    return {lockBlockedRule(),       connectionsExhaustedRule(), horizonHeldRule(),      vacuumBehindRule(),
            staleStatisticsRule(),   fetchIndexRule(),           watchIndexRule(),       indexBloatRule(),
            genericPlanRule(),       historyScanRule(),          wraparoundRule(),       subxactOverflowRule(),
            deadTuplesRule(),        standbyBehindRule(),        notifyQueueRule(),      notifyLockRule(),
            sequenceExhaustedRule(), multixactWraparoundRule(),  walRetainedRule(),      tableGrowingRule(),
            invalidIndexRule(),      undoHistoryRule(),          checkpointBlockedRule()};
}

} // namespace qs
