#pragma once

#include "models/stores/postgres/actions/pgaction.h"

namespace qs {

/// From schema 39 to 40 and back, or by a project's own migration.
PgAction upgradePgBossAction();

} // namespace qs
