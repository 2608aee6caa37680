#include "models/systems/systemloader.h"

#include "models/files/tomlsection.h"

#include <QDir>
#include <QRegularExpression>

namespace qs {

namespace {

std::vector<ColumnNeed> readColumnNeeds(const TomlSection& section, const QString& key)
{
    static const QRegularExpression form(R"(^(?:([^.:]+)\.)?([^.:=]+)(?::(\w+))?(?:=(\w+))?$)");
    std::vector<ColumnNeed> needs;
    for (const QString& text : section.texts(key)) {
        const auto match = form.match(text);
        if (!match.hasMatch())
            section.fail(key, R"(expected "column", "column:type", "column=label" or "table.column")");
        needs.push_back({match.captured(1), match.captured(2), match.captured(3), match.captured(4)});
    }
    return needs;
}

/// Checks each store's overrides, which may replace these keys, and returns the section and then this store's.
std::vector<TomlSection> withOverrides(const TomlSection& section, Dialect dialect, const QStringList& keys,
                                       const QStringList& otherKeys = {})
{
    section.allowOnly(otherKeys + keys + dialectNames);
    std::vector<TomlSection> layers{section};
    for (const QString& store : dialectNames) {
        if (const auto overrides = section.section(store)) {
            overrides->allowOnly(keys);
            if (store == dialectName(dialect))
                layers.push_back(*overrides);
        }
    }
    return layers;
}

WaitingKind readWaitingKind(const TomlSection& section, Dialect dialect)
{
    WaitingKind kind{section.requiredText("where")};
    for (const TomlSection& layer : withOverrides(section, dialect, {"where", "due_at", "is_due"})) {
        for (const auto& [key, sql] :
             {std::pair{"where", &kind.where}, {"due_at", &kind.dueAt}, {"is_due", &kind.isDue}})
            *sql = layer.has(key) ? layer.text(key) : *sql;
    }
    return kind;
}

Layout readLayout(const TomlSection& section, Dialect dialect, const QStringList& otherKeys)
{
    Layout layout;
    QStringList keys{"utc"};
    if (otherKeys.contains("columns"))
        keys << "columns";
    for (const auto& entry : layout.parts())
        keys << entry.first;
    for (const TomlSection& layer : withOverrides(section, dialect, keys, otherKeys + QStringList{"also_ready"})) {
        layout.isUtc = layer.flag("utc").value_or(layout.isUtc);
        for (const auto& [key, part] : layout.parts()) {
            if (layer.has(key))
                part->text = QString("").append(layer.text(key));
        }
    }
    for (const TomlSection& kind : section.sections("also_ready"))
        layout.alsoWaiting.push_back(readWaitingKind(kind, dialect));
    return layout;
}

JobPart readJobPart(const TomlSection& section)
{
    section.allowOnly({"when", "table", "job", "key", "keep"});
    return {readColumnNeeds(section, "when"), section.requiredText("table"), section.requiredText("job"),
            section.text("key"), section.flag("keep").value_or(false)};
}

OperationDescription readOperation(const TomlSection& section, Dialect dialect)
{
    const qsizetype place = jobOperationNames.indexOf(section.requiredText("name"));
    if (place < 0)
        section.fail("name", "expected one of " + jobOperationNames.join(", "));
    OperationDescription read{readColumnNeeds(section, "when"), static_cast<JobOperation>(place)};
    const std::pair<QString, QString*> texts[]{{"unavailable", &read.whyUnavailable},
                                               {"note", &read.note},
                                               {"where", &read.where.text},
                                               {"held", &read.held.text},
                                               {"done", &read.done.text},
                                               {"no_undo", &read.whyNoUndo},
                                               {"stop_note", &read.stopNote}};
    const std::pair<QString, QStringList*> lists[]{{"sql", &read.statements}, {"after_undo", &read.afterUndo},
                                                   {"stop", &read.stop},      {"copies", &read.copies},
                                                   {"sets", &read.sets},      {"renews", &read.renews}};
    QStringList keys{"changes"};
    for (const auto& entry : lists)
        keys << entry.first;
    for (const auto& entry : texts)
        keys << entry.first;
    for (const TomlSection& layer : withOverrides(section, dialect, keys, {"name", "when"})) {
        for (const auto& [key, text] : texts)
            *text = layer.has(key) ? layer.text(key) : *text;
        for (const auto& [key, list] : lists)
            *list = layer.has(key) ? layer.texts(key) : *list;
        if (layer.has("changes"))
            read.changedColumns = layer.texts("changes");
    }
    if (!read.whyUnavailable.isEmpty())
        return read;
    if (read.operation == JobOperation::Clone) {
        if (read.copies.isEmpty())
            section.fail("copies", "expected the columns that a copy keeps");
        for (const auto& [key, list] : {std::pair{"sets", read.sets}, {"renews", read.renews}}) {
            if (list.filter("=") != list)
                section.fail(key, R"(expected a list of "name = value")");
        }
        read.changedColumns.emplace();
        return read;
    }
    if (const QString stop = read.stop.join(';');
        !stop.isEmpty() && !stop.contains("{jobs}") && !stop.contains("{ids}"))
        section.fail("stop", "expected a list of statements that use {jobs} or {ids}");
    const bool isOfQueue = read.operation >= JobOperation::Pause;
    const QString script = read.statements.join(';');
    // Without either, a statement would change every row of its table.
    if (isOfQueue ? script.isEmpty() : !script.contains("{jobs}") && !script.contains("{ids}"))
        section.fail("sql", isOfQueue ? "expected a list of statements"
                                      : "expected a list of statements that use {jobs} or {ids}");
    if (isOfQueue && !read.done)
        section.fail("done", "expected a condition that is true once it is in effect");
    return read;
}

std::vector<Dialect> readStores(const TomlSection& section)
{
    std::vector<Dialect> dialects;
    for (const QString& store : section.has("stores") ? section.texts("stores") : QStringList{"postgres"}) {
        if (!dialectNames.contains(store))
            section.fail("stores", "expected some of " + dialectNames.join(", "));
        dialects.push_back(static_cast<Dialect>(dialectNames.indexOf(store)));
    }
    return dialects;
}

SystemDescription readSystem(const TomlSection& section, Dialect dialect)
{
    SystemDescription system{.dialect = dialect};
    system.base = readLayout(section, dialect,
                             {"name", "table", "columns", "without", "states_exclusive", "fetch_every", "variant",
                              "without_any", "source", "stores", "table_prefix", "also_in", "job_table", "job_part",
                              "operation", "unclaimable_stops_fetch", "queue_names"});
    system.base.fetch.every = section.duration("fetch_every");
    system.base.statesExclusive = section.flag("states_exclusive").value_or(false);
    system.base.unclaimableStopsFetch = section.flag("unclaimable_stops_fetch").value_or(false);
    section.requiredText("ready");
    system.name = section.requiredText("name");
    system.tablePrefix = section.text("table_prefix");
    if (section.has("queue_names")) {
        const QStringList place = section.text("queue_names").split('.');
        if (place.size() != 2)
            section.fail("queue_names", R"(expected "table.column")");
        system.queueNames = {place[0], place[1]};
        system.base.lowersQueueNames = true;
    }

    Detection& detection = system.detection;
    const auto overrides = section.section(dialectName(dialect));
    detection.columns = readColumnNeeds(overrides && overrides->has("columns") ? *overrides : section, "columns");
    detection.without = readColumnNeeds(section, "without");
    detection.withoutAny = readColumnNeeds(section, "without_any");
    detection.source = section.text("source");
    detection.table = detection.columns.empty() ? section.requiredText("table") : section.text("table");

    for (const TomlSection& side : section.sections("also_in"))
        system.sideTables.push_back({side.requiredText("table"), readLayout(side, dialect, {"table"})});
    for (const TomlSection& variant : section.sections("variant"))
        system.variants.push_back({readColumnNeeds(variant, "when"), readLayout(variant, dialect, {"when"})});
    for (const TomlSection& table : section.sections("job_table")) {
        system.jobTables.push_back({readColumnNeeds(table, "when"), table.text("table"),
                                    table.flag("archived").value_or(false),
                                    readLayout(table, dialect, {"when", "table", "archived"})});
    }
    for (const TomlSection& part : section.sections("job_part"))
        system.jobParts.push_back(readJobPart(part));
    for (const TomlSection& operation : section.sections("operation"))
        system.operations.push_back(readOperation(operation, dialect));
    return system;
}

} // namespace

std::vector<SystemDescription> readSystems(const TomlSection& root)
{
    std::vector<SystemDescription> systems;
    for (const TomlSection& section : root.sections("system")) {
        for (const Dialect dialect : readStores(section)) {
            SystemDescription system = readSystem(section, dialect);
            const Detection& own = system.detection;
            for (const SystemDescription& earlier : systems) {
                if (!own.table.isEmpty() && earlier.dialect == dialect && earlier.detection.table == own.table &&
                    earlier.detection.source == own.source)
                    section.fail("table", "already described; expected one description for each table");
            }
            systems.push_back(std::move(system));
        }
    }
    return systems;
}

std::vector<SystemDescription> builtInSystems()
{
    // NAME.TOPIC.toml holds more variants of the system in NAME.toml.
    const QDir folder(":/resources/systems");
    std::vector<SystemDescription> systems;
    for (const QFileInfo& file : folder.entryInfoList()) {
        if (file.completeSuffix() != u"toml")
            continue;
        QByteArray text = readTomlBytes(file.filePath());
        for (const QFileInfo& topic : folder.entryInfoList({file.baseName() + ".*.toml"}))
            text += readTomlBytes(topic.filePath());
        const toml::table root = parseToml(QString::fromUtf8(text), file.filePath());
        for (SystemDescription& system : readSystems({root, file.filePath()}))
            systems.push_back(std::move(system));
    }
    return systems;
}

} // namespace qs
