#pragma once

#include "models/stores/driver.h"

namespace qs {

Driver redisDriver();

} // namespace qs
