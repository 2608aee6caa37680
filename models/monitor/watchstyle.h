#pragma once

#include "models/sample/units.h"

#include <optional>

namespace qs {

struct WatchStyle {
    /// Of a watch that has an end; hold times shrink to fit it.
    std::optional<Seconds> length;
    /// For a screen that anyone can see: samples lose their private text as they are read.
    bool isPublic = false;
    /// Without, it shows only what the history file holds.
    bool polls = true;
};

} // namespace qs
