#include "models/presenters/upgradetables.h"

#include "models/libraries/libraries.h"
#include "models/plans/planformat.h"

#include <QDateTime>

namespace qs {

namespace {

VersionStatus versionStatusOf(const TableStats& table)
{
    for (const Library& library : allLibraries()) {
        if (!library.versionStatus || !table.schema.isKnown())
            continue;
        if (const auto status = library.versionStatus(table))
            return *status;
    }
    if (const auto version = table.schema.valueOr({}).version)
        return {.installed = QString::number(*version)};
    return {.installed = table.schema.isKnown() ? "not recorded" : "?",
            .newer = table.schema.reason(),
            .detail = say("%1 has no schema version to read.", table.system)};
}

Row versionRow(const TableStats& table)
{
    const VersionStatus status = versionStatusOf(table);
    Cell newer(status.newer);
    newer.health = status.health;
    return {table.name,
            {table.system, table.name, status.installed, newer},
            status.detail.isEmpty() ? "Queuescope knows of nothing newer." : status.detail,
            status.offers};
}

void addChecklist(const TableStats& table, Table& checklist)
{
    for (const Library& library : allLibraries()) {
        if (!library.upgradeSteps)
            continue;
        for (const UpgradeStep& step : library.upgradeSteps(table))
            checklist.rows.push_back(
                {table.name + step.title, {Cell(step.health, step.state), table.name, step.title, step.progress}});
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
            row.offers.push_back({.id = ActionId::parse(entry.action), .undo = true, .run = entry.run});
        table.rows.insert(table.rows.begin(), row);
    }
    return table;
}

} // namespace qs
