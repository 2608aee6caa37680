#pragma once

#include "models/stores/action.h"

namespace qs {

std::unique_ptr<ActionConnection> connectToMySqlForAction(const Place& place, ActionSetup setup);
/// Ending a session or its query, building a fetch index online, and the operations on jobs.
std::vector<Action> mySqlActions();

} // namespace qs
