#pragma once

#include "models/stores/connectionspec.h"

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

struct pg_conn;

namespace qs {

using PgHandle = std::unique_ptr<pg_conn, void (*)(pg_conn*)>;

/// Gives a host's numeric addresses, or throws an Error. It may block, and may still run when its caller has gone.
using NameService = std::function<std::vector<std::string>(const std::string& host)>;

std::vector<std::string> systemAddressesOf(const std::string& host);

/// Opens a non-blocking connection to the first of the spec's hosts that suits. Each name look-up and each address
/// gets `connect_timeout`, which libpq leaves to a caller that does not block. Throws a ConnectionError that names
/// every host, or at once when the token asks to stop.
PgHandle connectToPostgres(const ConnectionSpec& spec, const QString& application, const std::stop_token& stop,
                           const NameService& names = systemAddressesOf);

/// The options that libpq would use, the password included, from variables, service files and .pgpass too.
/// It connects to nothing, and leaves `sslmode` out.
QMap<QString, QString> optionsInForce(const ConnectionSpec& spec);

/// libpq's latest error, on one line.
QString lastErrorOf(const pg_conn* connection);

} // namespace qs
