#pragma once

#include "models/stores/sql/dialect.h"

namespace qs {

const SqlDialect& mySqlDialect();

} // namespace qs
