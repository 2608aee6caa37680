#pragma once

#include "models/monitor/fleet.h"

#include <functional>

namespace qs {

/// Writes a source to the config file, with its password, if one is given, in the keychain.
/// `before` has no name for a new source. `done` gets what went wrong, if anything, in which case the file is as it
/// was.
void saveSource(Fleet& fleet, SavedSource source, const SavedSource& before, const QString& password, QObject* context,
                const std::function<void(const QString&)>& done);

/// Stops watching it, and takes it out of the config file and the keychain. Its history stays. Throws an Error.
void forgetSource(Fleet& fleet, const SourceView& monitor);

/// Has the fleet adopt its config file whenever that changes, and says so. A file with an error changes nothing.
void followConfigFile(Fleet& fleet, QObject* context, const std::function<void(const QString&)>& report);

} // namespace qs
