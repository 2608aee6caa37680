#pragma once

#include "models/systems/systemdescription.h"

namespace qs {

class TomlSection;

/// Reads the [[system]] tables of a config file or of a built-in description.
std::vector<SystemDescription> readSystems(const TomlSection& root);

/// Every description in resources/systems.
std::vector<SystemDescription> builtInSystems();

} // namespace qs
