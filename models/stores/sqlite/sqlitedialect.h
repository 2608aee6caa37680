#pragma once

#include "models/stores/sql/dialect.h"

namespace qs {

const SqlDialect& sqliteDialect();

} // namespace qs
