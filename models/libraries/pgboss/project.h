#pragma once

#include "models/stores/postgres/actions/pgaction.h"

namespace qs {

/// Plans the migration that the pg-boss installed in a project directory prints for this database.
void planProjectMigration(const ActionContext& context, const QueueTable& table, const QString& directory, Plan& plan);

} // namespace qs
