#pragma once

#include "models/stores/action.h"

namespace qs {

/// `run-schedule:NAME` enqueues one job as that schedule would, and leaves the schedule itself alone.
Action runScheduleAction();

} // namespace qs
