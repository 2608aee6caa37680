#pragma once

#include "models/stores/postgres/actions/pgaction.h"

namespace qs {

/// Adds a step that runs one of pg-boss's background commands under its own claim protocol.
void planBackgroundCommand(const ActionContext& context, const QueueTable& table, const BackgroundCommand& command,
                           Plan& plan);

/// pg-boss's schema state; throws an Error if this is not pg-boss, or its state cannot be read.
const SchemaState& pgBossSchema(const ActionContext& context, const QueueTable& table);

PgAction finishPgBossMigrationAction();

} // namespace qs
