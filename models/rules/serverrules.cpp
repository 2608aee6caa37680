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

std::vector<Rule> serverRules()
{
    return {lockBlockedRule(), connectionsExhaustedRule(), horizonHeldRule(), vacuumBehindRule(), staleStatisticsRule(),
            fetchIndexRule(),  watchIndexRule(),           indexBloatRule(),  genericPlanRule(),  historyScanRule(),
            wraparoundRule(),  subxactOverflowRule(),      deadTuplesRule()};
}

} // namespace qs
