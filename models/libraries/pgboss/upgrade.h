#pragma once

#include "models/actions/action.h"

namespace qs {

/// From schema 39 to 40 and back, or by a project's own migration.
Action upgradePgBossAction();

} // namespace qs
