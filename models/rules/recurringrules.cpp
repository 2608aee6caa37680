#include "models/rules/rule.h"

namespace qs {

Rule scheduleOverdueRule();
Rule arrivalsStoppedRule();
Rule pruningStoppedRule();

std::vector<Rule> recurringRules()
{
    return {scheduleOverdueRule(), arrivalsStoppedRule(), pruningStoppedRule()};
}

} // namespace qs
