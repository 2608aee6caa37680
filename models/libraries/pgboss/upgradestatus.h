#pragma once

#include "models/libraries/libraries.h"

namespace qs {

std::optional<VersionStatus> pgBossVersionStatus(const TableStats& table);
/// The upgrade from schema 39 to 40, and the background commands, with their live state.
std::vector<UpgradeStep> pgBossUpgradeSteps(const TableStats& table);

} // namespace qs
