#pragma once

#include "models/rules/rule.h"

namespace qs {

const std::vector<Rule>& allRules();
RuleBook defaultRuleBook();

} // namespace qs
