#pragma once

#include "models/config/servesettings.h"

#include <QTcpServer>

namespace qs {

constexpr int mostConnections = 600;

/// A server socket, with TLS if the settings ask for it, that keeps its connections within the stated limits.
/// QHttpServer has none of its own. Throws an Error if the certificate or the key cannot be read.
std::unique_ptr<QTcpServer> createListener(const ServeSettings& settings);

} // namespace qs
