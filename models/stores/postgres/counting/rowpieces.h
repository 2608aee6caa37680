#pragma once

#include "models/stores/sql/queuetable.h"

namespace qs {

/// The pieces that every PostgreSQL statement about this table's rows may use.
SqlPieces rowPieces(const QueueTable& table);

/// The condition for a waiting job of any kind, due or not.
QString waitingCondition(const Layout& layout);

/// A time that was read as seconds since 1970.
QString timestampAt(double epoch);

} // namespace qs
