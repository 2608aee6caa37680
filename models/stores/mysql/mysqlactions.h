#pragma once

#include "models/actions/action.h"

namespace qs {

/// Ends a session or its query, and builds a fetch index online.
std::unique_ptr<ActionBackend> openMySqlBackend(const Place& place, const Config& config, bool willWrite);

} // namespace qs
