#include "models/libraries/boringnode/sqlstore.h"

namespace qs {

namespace {

void requireOwner(SqlLink& link, const SqlTable& table)
{
    if (link.queryFile("owns_table", {{"table", link.literal(table.reference(link.dialect()))}}).at(0).at(0) != u"t")
        throw Error(say("This role lacks the privilege: it does not own %1.", table.name));
}

QString alterInPlace(const QString& name, bool exists)
{
    return exists ? say("ALTER %1 DROP DEFAULT, ALTER %1 TYPE bigint USING 0, ALTER %1 %2 NOT NULL", name,
                        name == u"created_at" ? "SET" : "DROP")
                  : say("ADD %1 bigint", name);
}

void reshapeInPlace(SqlLink& link, const SqlTable& table, Script& script)
{
    const QString name = table.reference(link.dialect());
    const QString backup = table.reference(link.dialect(), backupSuffix);
    script.add("Keep writers out", "LOCK %1", name);
    script.add("Back up the table", "CREATE TABLE %1 (LIKE %2 INCLUDING DEFAULTS)", backup, name);
    script.add("Back up its rows", "INSERT INTO %1 SELECT * FROM %2", backup, name);
    script.add("Make the dates epoch milliseconds", "ALTER TABLE %1 %2", name, reshapeClauses(table, alterInPlace));
}

void requireCreatedAt(SqlLink& link, const SqlTable& table, Script& script)
{
    if (!table.column("created_at"))
        script.add("Require created_at", "ALTER TABLE %1 ALTER created_at SET NOT NULL",
                   table.reference(link.dialect()));
}

void restoreInPlace(SqlLink& link, const SqlTable& table, const SqlTable& backup, Script& script)
{
    const QString name = table.reference(link.dialect());
    const QString old = backup.reference(link.dialect());
    QStringList types;
    QStringList values;
    QStringList rules;
    for (const SqlColumn& column : backup.columns) {
        if (!isDateColumn(column))
            continue;
        types << say(table.column(column.name) ? "ALTER %1 DROP NOT NULL, ALTER %1 TYPE %2 USING NULL" : "ADD %1 %2",
                     column.name, column.type);
        values << say("%1 = old.%1", column.name);
        rules << say("ALTER %1 %2 NOT NULL, ALTER %1 %3", column.name, column.notNull ? "SET" : "DROP",
                     column.defaultValue.isNull() ? "DROP DEFAULT" : "SET DEFAULT " + column.defaultValue);
    }
    for (const QString& date : scheduleDateColumns) {
        if (!backup.column(date))
            types << "DROP " + date;
    }
    script.add("Restore the columns' types", "ALTER TABLE %1 %2", name, types.join(",\n  "));
    script.add("Restore the dates", "UPDATE %1 t SET %2 FROM %3 old WHERE old.id = t.id", name, values.join(", "), old);
    script.add("Restore the defaults", "ALTER TABLE %1 %2", name, rules.join(",\n  "));
    script.add("Drop the backup", "DROP TABLE %1", old);
}

} // namespace

BoringnodeStore boringnodeOnPostgres()
{
    return {.nowMs = "(extract(epoch FROM now()) * 1000)::bigint",
            .timestampAsText = "to_json(%1) #>> '{}'",
            .locks = "ACCESS EXCLUSIVE on the schedules table for one short transaction.",
            .requireRebuildable = requireOwner,
            .reshape = reshapeInPlace,
            .finish = requireCreatedAt,
            .restore = restoreInPlace,
            .begin = "BEGIN; SET LOCAL lock_timeout = '150ms'",
            .commit = "COMMIT",
            .rollback = "ROLLBACK"};
}

} // namespace qs
