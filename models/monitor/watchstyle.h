#pragma once

#include "models/polling/clock.h"

#include <memory>
#include <optional>

namespace qs {

struct WatchStyle {
    /// Of a watch that has an end; hold times shrink to fit it.
    std::optional<Seconds> length;
    /// For a screen that anyone can see: samples lose their private text as they are read.
    bool isPublic = false;
    /// Without, it shows only what the history file holds.
    bool polls = true;
    std::shared_ptr<Clock> clock = std::make_shared<Clock>();
};

} // namespace qs
