#pragma once

#include "models/stores/driver.h"

namespace qs {

Driver sqliteDriver();

} // namespace qs
