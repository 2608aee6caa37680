#pragma once

#include "models/polling/clock.h"

#include <memory>
#include <optional>

namespace qs {

struct WatchStyle {
    /// Somebody waits for its verdict, so it may take the larger budget.
    bool isAwaited = false;
    /// For a screen that anyone can see: samples lose their private text as they are read.
    bool isPublic = false;
    /// Without, it shows only what the history file holds.
    bool polls = true;
    /// For tests: it judges as a watch of this age would, from the start and for good.
    std::optional<Seconds> fixedAge;
    std::shared_ptr<Clock> clock = std::make_shared<Clock>();
};

} // namespace qs
