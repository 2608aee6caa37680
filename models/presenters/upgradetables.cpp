#include "models/presenters/upgradetables.h"

#include "models/actions/planformat.h"
#include "models/rules/releases.h"

#include <QDateTime>

namespace qs {

namespace {

Row versionRow(const TableStats& table)
{
    const SchemaState schema = table.schema.valueOr({});
    Row row{table.name, {table.system, table.name}};
    if (const auto& state = schema.boringnode) {
        row.cells.insert(row.cells.end(),
                         {state->layoutName() + (state->writer.isEmpty() ? "" : ", by " + state->writer),
                          state->needsUpgrade() ? Cell(Health::Info, "0.8") : Cell(Health::Healthy, "up to date")});
        row.detail = "0.8 keeps schedule dates free of time zones, and finds due schedules on Redis through an index.\n"
                     "It cannot use 0.7's schedules, and the two must never run together.";
        if (state->needsUpgrade())
            row.offers.push_back({ActionId{"upgrade-boringnode"}});
        if (state->hasNarrowText)
            row.offers.push_back({ActionId{"widen-boringnode-text"}});
        if (state->hasBackup && !state->needsUpgrade())
            row.offers.push_back({ActionId{"upgrade-boringnode"}, true});
        return row;
    }
    if (!schema.version) {
        row.cells.insert(row.cells.end(), {table.schema.isKnown() ? "not recorded" : "?", table.schema.reason()});
        row.detail = say("%1 has no schema version to read.", table.system);
        return row;
    }
    const int version = *schema.version;
    const auto releases = releasesOf(table.system);
    Cell newer;
    if (isNewerThanKnown(table))
        newer = {Health::Info, "newer than Queuescope knows; watched, never altered"};
    else if (!releases.empty())
        newer = version == releases.back().schema
                    ? Cell(Health::Healthy, "up to date")
                    : Cell(Health::Info, "up to " + describeSchema(table.system, releases.back().schema));
    row.cells.insert(row.cells.end(), {describeSchema(table.system, version), newer});

    QStringList brings;
    for (const Release& release : releases) {
        if (release.schema > version && !release.brings.isEmpty())
            brings << say("%1 brings %2.", describeSchema(table.system, release.schema), release.brings);
    }
    row.detail = brings.isEmpty() ? "Queuescope knows of nothing newer." : brings.join('\n');
    if (!schema.background.empty())
        row.offers.push_back({ActionId{"finish-pg-boss-migration", table.name}});
    if (!releases.empty() && version < releases.back().schema)
        row.offers.push_back({ActionId{"upgrade-pg-boss", table.name}});
    if (!releases.empty() && version == 40)
        row.offers.push_back({ActionId{"upgrade-pg-boss", table.name}, true});
    return row;
}

void addChecklist(const TableStats& table, Table& checklist)
{
    const SchemaState& schema = table.schema.value();
    const auto add = [&](const Cell& state, const QString& step, const QString& progress) {
        checklist.rows.push_back({table.name + step, {state, table.name, step, progress}});
    };
    const auto state = [](bool done) { return done ? Cell(Health::Healthy, "done") : Cell(Health::Info, "to do"); };
    if (const auto& queue = schema.boringnode;
        queue && (queue->needsUpgrade() || queue->hasBackup || queue->hasNarrowText)) {
        const bool done = !queue->needsUpgrade();
        add(state(done), "Stop every 0.7 process", done ? "" : "the plan lists the clients and leases still seen");
        add(state(done), "Back up the schedules",
            queue->hasBackup ? "kept, for undo"
            : done           ? "no backup"
                             : "part of the upgrade");
        add(state(done), "Convert and verify the schedules", "they are " + queue->layoutName());
        if (queue->hasNarrowText)
            add(state(false), "Widen the text columns", "needed past 64 KB; blocks writes");
        add({Health::Info, "yours"}, "Change imports and check behaviour", "listed with the upgrade's proof");
    }
    if (const int version = schema.version.value_or(0); (version == 39 || version == 40) && table.indexes.isKnown()) {
        const auto count = [&](const char* suffix) {
            return std::count_if(table.indexes->begin(), table.indexes->end(),
                                 [&](auto& index) { return index.valid && index.bareName.endsWith(suffix); });
        };
        const auto all = std::ssize(table.partitions);
        add(state(count("_i11") == all), "Build the new fetch index", say("%1 of %2 tables", count("_i11"), all));
        add(state(version == 40), "Switch the schema to version 40", say("it is %1", version));
        add(state(count("_i5") == 0), "Drop the old fetch index", say("%1 of %2 tables", all - count("_i5"), all));
    }
    if (!schema.background.empty()) {
        add(state(false), "pg-boss's background commands",
            say("%1 left: %2 at pg-boss 12.30's one a minute", schema.background.size(),
                formatDuration(backgroundTimeLeft(schema))));
    }
    for (const BackgroundCommand& command : schema.background) {
        add({command.isStuck() ? Health::Warning : Health::Info, QString(command.status).replace('_', ' ')},
            say("└ %1 on %2", command.name, command.table), command.status == u"failed" ? command.error : command.sql);
    }
}

} // namespace

Table versionTable(const Sample& sample)
{
    Table table{{"System", "Table", "Installed schema", "Newer"}, {}, "No queue system"};
    for (const TableStats& stats : sample.tables)
        table.rows.push_back(versionRow(stats));
    std::stable_partition(table.rows.begin(), table.rows.end(), [](const Row& row) { return !row.offers.empty(); });
    return table;
}

Table checklistTable(const Sample& sample)
{
    Table table{{"State", "Table", "Step", "Progress"}, {}, "No upgrade is under way"};
    for (const TableStats& stats : sample.tables) {
        if (stats.schema.isKnown())
            addChecklist(stats, table);
    }
    return table;
}

Table journalTable(const SourceView& monitor)
{
    Table table{{"Result", "When", "Action"}, {}, "No action has been run on this database from here"};
    if (!monitor.journal().reason().isEmpty())
        table.whenEmpty = monitor.journal().reason();
    for (const JournalEntry& entry : monitor.journal().valueOr({})) {
        const Result::Status status = entry.result.status;
        Row row{entry.run,
                {{status == Result::Done ? Health::Healthy : Health::Warning,
                  status == Result::Started ? "unfinished" : statusName(status)},
                 formatDate(entry.at),
                 entry.summary},
                resultAsText(entry.result).trimmed() + "\n"};
        for (const Step& step : entry.steps)
            row.detail += '\n' + step.sql + ';';
        if (entry.undoable && !entry.undo)
            row.offers.push_back({ActionId::parse(entry.action), true});
        table.rows.insert(table.rows.begin(), row);
    }
    return table;
}

} // namespace qs
