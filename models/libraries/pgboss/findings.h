#pragma once

#include "models/rules/rule.h"

#include <optional>

namespace qs {

std::optional<Finding> pendingPgBossUpgrade(const RuleInput& input, const TableStats& table);
std::optional<Finding> stuckPgBossUpgrade(const RuleInput& input, const TableStats& table);
void addPgBossFetchIndexFixes(const TableStats& table, QStringList& actions);

} // namespace qs
