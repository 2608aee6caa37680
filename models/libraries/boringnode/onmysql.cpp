#include "models/libraries/boringnode/sqlstore.h"

namespace qs {

namespace {

constexpr auto copySuffix = "_queuescope_new";

void reshapeCopy(SqlLink& link, const SqlTable& table, Script& script)
{
    const QString name = table.reference(link.dialect());
    const QString copy = table.reference(link.dialect(), copySuffix);
    const auto clause = [](const QString& column, bool exists) -> QString {
        return (exists ? "MODIFY " : "ADD ") + newDefinition(column);
    };
    script.add("Start a copy", "CREATE TABLE %1 LIKE %2", copy, name);
    script.add("Make its dates epoch milliseconds", "ALTER TABLE %1 %2", copy, reshapeClauses(table, clause));
    copyRows(link, table, name, copy, script);
}

void swapBackupIn(SqlLink& link, const SqlTable& table, const SqlTable& backup, Script& script)
{
    const QString aside = table.reference(link.dialect(), copySuffix);
    script.add("Clear what an earlier run left", "DROP TABLE IF EXISTS %1", aside);
    script.add("Swap the backup in", "RENAME TABLE %1 TO %2, %3 TO %1", table.reference(link.dialect()), aside,
               backup.reference(link.dialect()));
    script.add("Drop the upgraded table", "DROP TABLE %1", aside);
}

} // namespace

BoringnodeStore boringnodeOnMySql()
{
    return {.nowMs = "TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000",
            .hasNarrowText = true,
            .setZone = "SET time_zone = %1",
            .locks = "A metadata lock on the schedules table for the final rename.",
            .requireRebuildable = requireNoEntanglement,
            .workSuffix = copySuffix,
            .reshape = reshapeCopy,
            .restore = swapBackupIn};
}

} // namespace qs
