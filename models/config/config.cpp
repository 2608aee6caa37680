#include "models/config/config.h"

#include "models/figures/format.h"
#include "models/files/tomlsection.h"
#include "models/systems/systemloader.h"

#include <QStandardPaths>
#include <QTextStream>
#include <QTimeZone>

namespace qs {

namespace {

std::optional<double> readThreshold(const TomlSection& section, const QString& key, LimitUnit unit)
{
    if (unit == LimitUnit::Number)
        return section.number(key);
    const auto duration = section.duration(key);
    return duration ? std::optional(duration->count()) : std::nullopt;
}

Limits readLimits(const TomlSection& section, LimitUnit unit, Limits limits, QStringList keys)
{
    keys << "enabled"
         << "hold";
    if (unit == LimitUnit::WaitTarget)
        keys << "target";
    else if (unit != LimitUnit::None)
        keys << "warning"
             << "critical";
    section.allowOnly(keys);

    const auto warning = readThreshold(section, "warning", unit);
    const auto critical = readThreshold(section, "critical", unit);
    if (warning && critical && *critical < *warning)
        section.fail("critical", "expected at least as much as warning");
    // A threshold set on its own pushes the inherited one out of its way.
    limits.warning = warning.value_or(std::min(limits.warning, critical.value_or(limits.warning)));
    if (critical)
        limits.critical = critical;
    else if (limits.critical)
        limits.critical = std::max(*limits.critical, limits.warning);
    if (section.has("target")) {
        limits.target = WaitTarget::parse(section.text("target"));
        if (!limits.target && !section.text("target").isEmpty())
            section.fail("target", R"(expected a share and a time, such as "99% within 30s")");
    }
    limits.hold = section.duration("hold").value_or(limits.hold);
    limits.enabled = section.flag("enabled").value_or(limits.enabled);
    return limits;
}

void readRules(const TomlSection& section, RuleBook& rules)
{
    section.allowOnly(rules.keys());
    for (const QString& id : section.keys()) {
        const TomlSection rule = section.section(id).value();
        RuleSettings& settings = rules[id];
        settings.limits = readLimits(rule, settings.unit, settings.limits,
                                     settings.allowsQueueOverrides ? QStringList{"queue"} : QStringList{});
        const auto queues = rule.section("queue");
        for (const QString& name : queues ? queues->keys() : QStringList())
            settings.byQueueName[name] = readLimits(queues->section(name).value(), settings.unit, settings.limits, {});
    }
}

BudgetShares readBudget(const TomlSection& section, BudgetShares shares)
{
    const auto read = [&](const char* key) {
        const auto percent = section.number(key);
        if (percent && (*percent < 0.1 || *percent > 100))
            section.fail(key, "expected a percentage of one server core, between 0.1 and 100");
        return percent ? std::optional(*percent / 100) : std::nullopt;
    };
    const auto calm = read("calm_budget_percent");
    const auto incident = read("incident_budget_percent");
    if (calm && incident && *incident < *calm)
        section.fail("incident_budget_percent", "expected at least as much as calm_budget_percent");
    // A share set on its own pushes the inherited one out of its way.
    shares.calm = calm.value_or(std::min(shares.calm, incident.value_or(shares.calm)));
    shares.incident = incident.value_or(std::max(shares.incident, shares.calm));
    return shares;
}

QString readTimeZone(const TomlSection& section)
{
    const QString zone = section.text("timezone");
    // PostgreSQL reads the sign of "UTC+05:00" the other way round.
    if (!zone.isEmpty() && (zone.contains(':') || !QTimeZone::isTimeZoneIdAvailable(zone.toUtf8())))
        section.fail("timezone", "expected the name of a time zone, such as \"America/New_York\"");
    return zone;
}

void readHistorySettings(const TomlSection& section, Config& config)
{
    section.allowOnly({"enabled", "max_megabytes"});
    config.keepsHistory = section.flag("enabled").value_or(true);
    if (const auto megabytes = section.number("max_megabytes")) {
        if (*megabytes < 1 || *megabytes > 1e6)
            section.fail("max_megabytes", "expected between 1 and 1,000,000");
        config.historyBytes = static_cast<qint64>(*megabytes * (1 << 20));
    }
}

} // namespace

std::vector<SavedSource> readSources(const TomlSection& root)
{
    std::vector<SavedSource> sources;
    for (const TomlSection& section : root.sections("source")) {
        section.allowOnly({"name", "url", "action_url", "read_only", "keychain", "password_command", "ssh",
                           "ssh_options", "timezone", "group_by", "watch", "calm_budget_percent",
                           "incident_budget_percent"});
        if (sources.size() == Config::mostSources)
            section.fail("name", say("one too many; expected at most %1 sources", Config::mostSources));
        SavedSource source{section.requiredText("name"),
                           section.requiredText("url"),
                           section.text("action_url"),
                           section.flag("read_only").value_or(false),
                           section.flag("keychain").value_or(false),
                           section.text("password_command"),
                           section.text("ssh"),
                           section.texts("ssh_options"),
                           readBudget(section, readBudget(root, {})),
                           readTimeZone(section),
                           section.flag("watch").value_or(true),
                           section.texts("group_by")};
        if (source.usesKeychain && !source.passwordCommand.isEmpty())
            section.fail("keychain", "expected either this or password_command");
        for (const SavedSource& earlier : sources) {
            if (earlier.name == source.name)
                section.fail("name", "used twice; expected a different name for each source");
        }
        sources.push_back(std::move(source));
    }
    return sources;
}

Config defaultConfig(const RuleBook& defaultRules)
{
    return {.path = defaultConfigPath(), .systems = builtInSystems(), .rules = defaultRules};
}

Config loadConfig(const QString& path, const RuleBook& defaultRules)
{
    return parseConfig(QTextStream(readTomlBytes(path)).readAll(), path, defaultRules);
}

Config parseConfig(const QString& text, const QString& path, const RuleBook& defaultRules)
{
    const toml::table table = parseToml(text, path);
    const TomlSection root(table, path);
    root.allowOnly({"interval", "calm_budget_percent", "incident_budget_percent", "source", "rules", "system",
                    "history", "notifications", "webhook", "serve"});

    Config config = defaultConfig(defaultRules);
    config.interval = root.duration("interval").value_or(config.interval);
    if (config.interval < Config::shortestInterval || config.interval > Config::longestInterval)
        root.fail("interval", "expected between 100ms and 5m");
    config.path = path;
    config.budget = readBudget(root, {});
    config.sources = readSources(root);
    config.notices = readNoticeSettings(root);
    config.serve = readServeSettings(root);
    if (const auto history = root.section("history"))
        readHistorySettings(*history, config);
    const auto own = readSystems(root);
    config.systems.insert(config.systems.begin(), own.begin(), own.end());
    if (const auto rules = root.section("rules"))
        readRules(*rules, config.rules);
    return config;
}

BudgetShares Config::budgetOf(const QString& source) const
{
    const auto saved =
        std::find_if(sources.begin(), sources.end(), [&](const SavedSource& each) { return each.name == source; });
    return saved == sources.end() ? budget : saved->budget;
}

QString defaultConfigPath()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/queuescope/config.toml";
}

} // namespace qs
