#pragma once

#include "models/stores/driver.h"

namespace qs {

Driver postgresDriver();

} // namespace qs
