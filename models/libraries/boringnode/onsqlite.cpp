#include "models/libraries/boringnode/sqlstore.h"

namespace qs {

namespace {

QString sqliteDefinition(const SqlLink& link, const SqlTable& table)
{
    QStringList columns;
    QStringList key;
    for (const SqlColumn& column : table.columns) {
        if (scheduleDateColumns.contains(column.name))
            columns << newDefinition(column.name);
        else if (!isDateColumn(column))
            columns << say("%1 %2%3%4", link.identifier(column.name), column.type, column.notNull ? " NOT NULL" : "",
                           column.defaultValue.isNull() ? "" : " DEFAULT (" + column.defaultValue + ')');
        if (column.isKey)
            key << link.identifier(column.name);
    }
    for (const QString& name : scheduleDateColumns) {
        if (!table.column(name))
            columns << newDefinition(name);
    }
    if (!key.isEmpty())
        columns << say("PRIMARY KEY (%1)", key.join(", "));
    return columns.join(", ");
}

void recreate(SqlLink& link, const SqlTable& table, Script& script)
{
    const QString name = table.reference(link.dialect());
    const QString backup = table.reference(link.dialect(), backupSuffix);
    const auto indexes = indexesOf(link, table);
    for (const SqlIndex& index : indexes)
        script.add("Set an index aside", "DROP INDEX %1", link.identifier(index.name));
    script.add("Keep the old table as the backup", "ALTER TABLE %1 RENAME TO %2", name, backup);
    script.add("Create it with epoch milliseconds", "CREATE TABLE %1 (%2)", name, sqliteDefinition(link, table));
    copyRows(link, table, backup, name, script);
    for (const SqlIndex& index : indexes)
        script.add("Put an index back", "%1", index.definition);
}

void renameBackup(SqlLink& link, const SqlTable& table, const SqlTable& backup, Script& script)
{
    const QString name = table.reference(link.dialect());
    script.add("Drop the upgraded table", "DROP TABLE %1", name);
    script.add("Put the backup in its place", "ALTER TABLE %1 RENAME TO %2", backup.reference(link.dialect()), name);
    for (const SqlIndex& index : indexesOf(link, table)) {
        if (backup.column("next_run_at") || !index.columns.contains("next_run_at"))
            script.add("Put an index back", "%1", index.definition);
    }
}

} // namespace

BoringnodeStore boringnodeOnSqlite()
{
    return {.nowMs = "CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER)",
            .datesAreUtc = true,
            .locks = "The file's write lock, for one short transaction.",
            .requireRebuildable = requireNoEntanglement,
            .reshape = recreate,
            .restore = renameBackup,
            // Taking the turn began the transaction. Views that name the table must not follow it to the backup.
            .begin = "PRAGMA legacy_alter_table = ON",
            .commit = "COMMIT"};
}

} // namespace qs
