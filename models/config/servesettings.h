#pragma once

#include "models/config/noticesettings.h"

namespace qs {

struct ServeSettings {
    static constexpr qsizetype shortestToken = 16;

    /// Without it there is no API.
    Secret token;
    bool showsWall = false;
    /// It shows only what the wall does. Without it, the wall is open to whoever can reach the port.
    Secret wallToken;
    QString certificatePath;
    QString keyPath;
    /// Where clients reach it, if that is not where it listens.
    QUrl address;
};

ServeSettings readServeSettings(const TomlSection& root);

} // namespace qs
