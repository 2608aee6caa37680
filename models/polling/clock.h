#pragma once

#include "models/figures/clock.h"

namespace qs {

/// The time that watching goes by. This one is the machine's; tests pass one that they can set and hold.
/// It is used from the poller's thread and the monitor's at once.
class Clock
{
public:
    virtual ~Clock() = default;

    virtual Instant now() const { return clockNow(); }
    /// Cannot be set back, and stands still while the machine sleeps.
    virtual Seconds steady() const { return steadyNow(); }
    /// How long to rest before the next poll, given the usual time.
    virtual Seconds nextRest(Seconds usual, const std::stop_token&) { return usual; }
};

} // namespace qs
