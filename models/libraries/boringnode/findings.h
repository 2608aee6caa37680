#pragma once

#include "models/rules/rule.h"

#include <optional>

namespace qs {

std::optional<Finding> pendingBoringnodeUpgrade(const RuleInput& input, const TableStats& table);

} // namespace qs
