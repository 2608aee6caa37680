#pragma once

#include "models/stores/endpoint.h"

#include <QSslConfiguration>

namespace qs {

/// It trusts the certificates of `?ca=` alone, or without that the system's. Throws a ConnectionError if the file has
/// none.
QSslConfiguration tlsConfigurationFor(const Endpoint& endpoint);

} // namespace qs
