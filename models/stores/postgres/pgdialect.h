#pragma once

#include "models/stores/sql/dialect.h"

namespace qs {

const SqlDialect& postgresDialect();

} // namespace qs
