#pragma once

#include "models/libraries/libraries.h"

namespace qs {

Library pgBossLibrary();

} // namespace qs
