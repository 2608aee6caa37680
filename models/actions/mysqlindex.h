#pragma once

#include "models/actions/plan.h"
#include "models/db/sqllink.h"
#include "models/readers/queues/queuetable.h"
#include "models/sample/sample.h"

namespace qs {

/// Adds the step that builds this table's fetch index online.
void planMySqlIndex(const Sample& sample, const QueueTable& table, SqlLink& link, Plan& plan);

/// Adds the steps that drop the indexes which the journal shows were built.
void planMySqlIndexUndo(const Sample& sample, Plan& plan);

} // namespace qs
