#include "models/libraries/boringnode/tablesteps.h"

#include "models/figures/format.h"
#include "models/libraries/boringnode/sqlstore.h"

namespace qs {

namespace {

void fillDates(const SqlLink& link, const QString& table, const std::vector<ConvertedSchedule>& schedules,
               Script& script)
{
    for (const ConvertedSchedule& schedule : schedules) {
        QStringList values;
        for (qsizetype i = 0; i < scheduleDateColumns.size(); ++i) {
            const std::optional<qint64>& epoch = schedule.epochs[i];
            values << say("%1 = %2", scheduleDateColumns[i], epoch ? QString::number(*epoch) : "NULL");
        }
        script.add("Write the dates of " + schedule.id, "UPDATE %1 SET %2 WHERE id = %3", table, values.join(", "),
                   link.literal(schedule.id));
    }
}

} // namespace

std::vector<Step> upgradeSteps(SqlLink& link, const SqlTable& table, const std::vector<ConvertedSchedule>& schedules)
{
    const BoringnodeStore& store = boringnodeOn(link.dialect());
    const QString name = table.reference(link.dialect());
    const QString backup = table.reference(link.dialect(), backupSuffix);
    const QString after = table.reference(link.dialect(), afterSuffix);
    const QString target = table.reference(link.dialect(), store.workSuffix);

    Script script;
    for (const QString& leftover : {backup, after, target}) {
        if (leftover != name)
            script.add("Clear what an earlier run left", "DROP TABLE IF EXISTS %1", leftover);
    }
    store.reshape(link, table, script);
    fillDates(link, target, schedules, script);
    if (store.finish)
        store.finish(link, table, script);
    if (std::ranges::count(indexesOf(link, table), QString("status,next_run_at"), &SqlIndex::columns) == 0)
        script.add("Index the next runs", "CREATE INDEX %1 ON %2 (status, next_run_at)",
                   link.identifier(table.name + "_status_next_run"), target);
    script.add("Record the result, for undo to compare with", "CREATE TABLE %1 AS SELECT * FROM %2", after, target);
    if (target != name)
        script.add("Swap the copy in, keeping the old table as the backup", "RENAME TABLE %1 TO %2, %3 TO %1", name,
                   backup, target);
    return script.steps;
}

std::vector<Step> undoSteps(SqlLink& link, const SqlTable& table, const SqlTable& backup)
{
    Script script;
    boringnodeOn(link.dialect()).restore(link, table, backup, script);
    script.add("Drop the record of the upgrade", "DROP TABLE %1", table.reference(link.dialect(), afterSuffix));
    return script.steps;
}

} // namespace qs
