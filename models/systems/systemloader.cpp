#include "models/systems/systemloader.h"

#include "models/config/tomlsection.h"

#include <QDir>
#include <QRegularExpression>

namespace qs {

namespace {

const QMap<QString, Part>& partsByKey()
{
    static const QMap<QString, Part> parts{
        {"queue", Part::Queue},
        {"ready", Part::Ready},
        {"due_at", Part::DueAt},
        {"is_due", Part::IsDue},
        {"running", Part::Running},
        {"failed", Part::Failed},
        {"created_at", Part::CreatedAt},
        {"started_at", Part::StartedAt},
        {"finished_at", Part::FinishedAt},
        {"group", Part::Group},
        {"subgroup", Part::Subgroup},
        {"fetch_order", Part::FetchOrder},
        {"other_fetch_order", Part::OtherFetchOrder},
        {"queue_list", Part::QueueList},
        {"finished", Part::Finished},
        {"unfinished", Part::Unfinished},
        {"stuck_at", Part::StuckAt},
        {"expires_at", Part::ExpiresAt},
        {"id", Part::Id},
        {"kind", Part::Kind},
        {"error", Part::Error},
        {"payload", Part::Payload},
        {"index_keys", Part::IndexKeys},
        {"index_where", Part::IndexWhere},
        {"index_name", Part::IndexName},
        {"held", Part::Held},
        {"scheduler", Part::Scheduler},
        {"supervisor", Part::Supervisor},
        {"consumers", Part::Consumers},
        {"channel", Part::Channel},
        {"schema_version", Part::SchemaVersion},
        {"background", Part::Background},
        {"schedules", Part::Schedules},
    };
    return parts;
}

std::vector<ColumnNeed> readColumnNeeds(const TomlSection& section, const QString& key)
{
    static const QRegularExpression form(R"(^(?:([^.:]+)\.)?([^.:]+)(?::(\w+))?$)");
    std::vector<ColumnNeed> needs;
    for (const QString& text : section.texts(key)) {
        const auto match = form.match(text);
        if (!match.hasMatch())
            section.fail(key, R"(expected "column", "column:type" or "table.column")");
        needs.push_back({match.captured(1), match.captured(2), match.captured(3)});
    }
    return needs;
}

Layout readLayout(const TomlSection& section, const QStringList& otherKeys)
{
    section.allowOnly(otherKeys + partsByKey().keys() + QStringList{"also_ready", "utc"});
    Layout layout{.isUtc = section.flag("utc").value_or(false)};
    for (const auto& [key, part] : partsByKey().asKeyValueRange()) {
        if (section.has(key))
            layout.parts[part] = section.text(key);
    }
    for (const TomlSection& kind : section.sections("also_ready")) {
        kind.allowOnly({"where", "due_at", "is_due"});
        layout.alsoWaiting.push_back({kind.requiredText("where"), kind.text("due_at"), kind.text("is_due")});
    }
    return layout;
}

} // namespace

std::vector<SystemDescription> readSystems(const TomlSection& root)
{
    std::vector<SystemDescription> systems;
    for (const TomlSection& section : root.sections("system")) {
        SystemDescription system;
        system.base = readLayout(section, {"name", "table", "columns", "without", "states_exclusive", "fetch_every",
                                           "variant", "without_any", "source", "table_prefix", "also_in"});
        system.base.fetchEvery = section.duration("fetch_every");
        system.base.statesExclusive = section.flag("states_exclusive").value_or(false);
        system.base.parts[Part::Ready] = section.requiredText("ready");
        system.name = section.requiredText("name");
        system.columns = readColumnNeeds(section, "columns");
        system.without = readColumnNeeds(section, "without");
        system.withoutAny = readColumnNeeds(section, "without_any");
        system.source = section.text("source");
        system.tablePrefix = section.text("table_prefix");
        for (const TomlSection& side : section.sections("also_in"))
            system.sideTables.push_back({side.requiredText("table"), readLayout(side, {"table"})});
        system.table = system.columns.empty() ? section.requiredText("table") : section.text("table");
        for (const TomlSection& variant : section.sections("variant"))
            system.variants.push_back({readColumnNeeds(variant, "when"), readLayout(variant, {"when"})});
        for (const SystemDescription& earlier : systems) {
            if (!system.table.isEmpty() && earlier.table == system.table && earlier.source == system.source)
                section.fail("table", "already described; expected one description for each table");
        }
        systems.push_back(std::move(system));
    }
    return systems;
}

std::vector<SystemDescription> builtInSystems()
{
    std::vector<SystemDescription> systems;
    for (const QFileInfo& file : QDir(":/resources/systems").entryInfoList()) {
        const toml::table root = parseTomlFile(file.filePath());
        for (SystemDescription& system : readSystems({root, file.filePath()}))
            systems.push_back(std::move(system));
    }
    return systems;
}

} // namespace qs
