#include "models/rules/rule.h"

namespace qs {

Rule scheduleOverdueRule();

std::vector<Rule> recurringRules()
{
    return {scheduleOverdueRule()};
}

} // namespace qs
