#pragma once

#include "models/libraries/libraries.h"

namespace qs {

std::optional<VersionStatus> boringnodeVersionStatus(const TableStats& table);
std::vector<UpgradeStep> boringnodeUpgradeSteps(const TableStats& table);

} // namespace qs
