#pragma once

#include "models/config/budgetshares.h"
#include "models/config/noticesettings.h"
#include "models/config/rulesettings.h"
#include "models/config/servesettings.h"
#include "models/systems/systemdescription.h"

namespace qs {

struct SavedSource {
    QString name;
    QString url;
    /// For actions, where they need another role or a direct connection.
    QString actionUrl;
    bool readOnly = false;
    bool usesKeychain = false;
    QString passwordCommand;
    QString ssh;
    QStringList sshOptions;
    BudgetShares budget;
    QString timeZone;
    /// If not, it is watched only when named: it is there for jobs and actions beside a `serve`.
    bool isWatched = true;
    /// Payload fields whose values may be stored and sent.
    QStringList groupBy;
};

struct Config {
    static constexpr Seconds shortestInterval = 100ms;
    static constexpr Seconds longestInterval = 5min;

    static constexpr size_t mostSources = 200;

    /// Where changes are saved; the file need not exist.
    QString path;
    Seconds interval = 2s;
    /// For a source that has none of its own.
    BudgetShares budget;
    std::vector<SavedSource> sources;
    /// The user's come first, so that they win over a built-in one for the same table.
    std::vector<SystemDescription> systems;
    RuleBook rules;
    bool keepsHistory = true;
    qint64 historyBytes = 1000 << 20;
    NoticeSettings notices;
    ServeSettings serve;

    BudgetShares budgetOf(const QString& source) const;
};

Config defaultConfig(const RuleBook& defaultRules);

/// Throws an Error that names the file, the line, the key and what was expected.
Config loadConfig(const QString& path, const RuleBook& defaultRules);

/// The same for a file's text.
Config parseConfig(const QString& text, const QString& path, const RuleBook& defaultRules);
std::vector<SavedSource> readSources(const TomlSection& root);
QString defaultConfigPath();

} // namespace qs
