#pragma once

#include "models/stores/action.h"

namespace qs {

/// The operations on jobs and queues, which each system's description defines, on any SQL store.
std::vector<Action> jobActions();

} // namespace qs
