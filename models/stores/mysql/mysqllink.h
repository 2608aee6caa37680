#pragma once

#include "models/stores/endpoint.h"
#include "models/stores/sql/sqllink.h"

namespace qs {

/// To write. As an action's, the server ends it after 10 s without a word from us, and we notice a server that is lost.
std::unique_ptr<SqlLink> mySqlLink(const Endpoint& endpoint, bool isOfAction);

} // namespace qs
