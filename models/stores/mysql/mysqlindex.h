#pragma once

#include "models/figures/sample.h"
#include "models/plans/plan.h"
#include "models/stores/sql/queuetable.h"
#include "models/stores/sql/sqllink.h"

namespace qs {

/// Adds the step that builds this table's fetch index online.
void planMySqlIndex(const Sample& sample, const QueueTable& table, SqlLink& link, Plan& plan);

/// Adds the steps that drop the indexes which the journal shows were built.
void planMySqlIndexUndo(const Sample& sample, Plan& plan);

} // namespace qs
