#pragma once

#include "models/config/rulesettings.h"
#include "models/config/systemdescription.h"

namespace qs {

struct SavedSource {
    QString name;
    QString url;
    /// For actions, where they need another role or a direct connection.
    QString actionUrl;
    bool readOnly = false;
};

struct Config {
    static constexpr Seconds shortestInterval = 100ms;
    static constexpr Seconds longestInterval = 5min;

    Seconds interval = 2s;
    std::vector<SavedSource> sources;
    /// The user's come first, so that they win over a built-in one for the same table.
    std::vector<SystemDescription> systems;
    RuleBook rules;
};

Config defaultConfig(const RuleBook& defaultRules);

/// Throws an Error that names the file, the line, the key and what was expected.
Config loadConfig(const QString& path, const RuleBook& defaultRules);

QString defaultConfigPath();

} // namespace qs
