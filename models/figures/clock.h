#pragma once

#include "models/figures/units.h"

#include <condition_variable>
#include <mutex>
#include <stop_token>

namespace qs {

/// Returns whether to go on.
inline bool sleepUnlessStopped(const std::stop_token& stop, Seconds span)
{
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, span, [] { return false; });
    return !stop.stop_requested();
}

/// A clock that the user cannot set.
inline Seconds steadyNow()
{
    return std::chrono::steady_clock::now().time_since_epoch();
}

} // namespace qs
