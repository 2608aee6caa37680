#pragma once

#include "models/stores/sql/sqllink.h"

namespace qs {

/// Takes the lock that keeps two actions on one MySQL database apart. Throws an Error if another has it.
void takeMySqlTurn(SqlLink& link);

} // namespace qs
