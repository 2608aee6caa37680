#pragma once

#include "models/figures/units.h"

#include <QObject>

#include <functional>
#include <stop_token>

namespace qs {

/// The password that the system keychain holds for a source. It waits, so never call it on a GUI's thread.
/// Throws a ConnectionError if there is none to be had.
QString readKeychain(const QString& source, const std::stop_token& stop);
/// Stores a password, or with none removes it. `done` gets what went wrong, if anything and if the context is alive.
void writeKeychain(const QString& source, const QString& password, QObject* context,
                   std::function<void(const QString&)> done);

} // namespace qs
