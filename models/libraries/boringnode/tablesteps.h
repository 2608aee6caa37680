#pragma once

#include "models/libraries/boringnode/conversion.h"

namespace qs {

/// A copy of the schedules as the upgrade left them, which shows whether they have changed since.
inline const QString afterSuffix = "_queuescope_08";

/// One statement each. On PostgreSQL and SQLite they run in one transaction. On MySQL they work on a copy and end
/// with an atomic rename, so that a kill at any step leaves the table either untouched or done.
std::vector<Step> upgradeSteps(SqlLink& link, const SqlTable& table, const std::vector<ConvertedSchedule>& schedules);
std::vector<Step> undoSteps(SqlLink& link, const SqlTable& table, const SqlTable& backup);

} // namespace qs
