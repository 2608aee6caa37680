#pragma once

#include "models/stores/driver.h"

namespace qs {

Driver mySqlDriver();

} // namespace qs
