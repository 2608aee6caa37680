#pragma once

#include "models/libraries/libraries.h"

namespace qs {

Library boringnodeLibrary();

} // namespace qs
