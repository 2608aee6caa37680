#pragma once

#include "models/db/endpoint.h"
#include "models/db/sqllink.h"

#include <thread>

namespace qs {

/// For as long as the result lives, a cancel stops the statement that this link to MySQL is running.
[[nodiscard]] std::jthread killQueryOnCancel(const Endpoint& endpoint, SqlLink& link, const std::stop_token& cancel);

/// Takes the lock that keeps two actions on one MySQL database apart. Throws an Error if another has it.
void takeMySqlTurn(SqlLink& link);

} // namespace qs
