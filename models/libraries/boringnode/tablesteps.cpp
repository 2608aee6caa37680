#include "models/libraries/boringnode/tablesteps.h"

#include "models/figures/format.h"

namespace qs {

namespace {

struct Script {
    std::vector<Step> steps;

    template <typename... Args>
    void add(const QString& title, const char* sql, const Args&... args)
    {
        steps.push_back({title, say(sql, args...)});
    }
};

bool isDateColumn(const SqlColumn& column)
{
    return scheduleDateColumns.contains(column.name) ||
           (column.name.endsWith(epochSuffix) && scheduleDateColumns.contains(column.name.chopped(epochSuffix.size())));
}

QString newDefinition(const QString& name)
{
    return name + (name == u"created_at" ? " bigint NOT NULL" : " bigint");
}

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

void copyRows(const SqlLink& link, const SqlTable& table, const QString& from, const QString& to, Script& script)
{
    QStringList kept;
    for (const SqlColumn& column : table.columns) {
        if (!isDateColumn(column))
            kept << link.identifier(column.name);
    }
    script.add("Copy the schedules", "INSERT INTO %1 (%2, created_at) SELECT %2, 0 FROM %3", to, kept.join(", "), from);
}

/// The clauses of an ALTER TABLE that gives it 0.8's columns, each in its old place.
QString reshapeClauses(const SqlTable& table, Dialect dialect)
{
    QStringList clauses;
    for (const QString& name : scheduleDateColumns) {
        const bool required = name == u"created_at";
        if (table.column(name + epochSuffix))
            clauses << "DROP " + name + epochSuffix;
        if (dialect == Dialect::MySql)
            clauses << (table.column(name) ? "MODIFY " : "ADD ") + newDefinition(name);
        else if (table.column(name))
            clauses << say("ALTER %1 DROP DEFAULT, ALTER %1 TYPE bigint USING 0, ALTER %1 %2 NOT NULL", name,
                           required ? "SET" : "DROP");
        else
            clauses << "ADD " + name + " bigint";
    }
    return clauses.join(",\n  ");
}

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

} // namespace

std::vector<Step> upgradeSteps(SqlLink& link, const SqlTable& table, const std::vector<ConvertedSchedule>& schedules)
{
    const Dialect dialect = link.dialect();
    const QString name = table.reference(link.dialect());
    const QString backup = table.reference(link.dialect(), backupSuffix);
    const QString after = table.reference(link.dialect(), afterSuffix);
    const QString target = dialect == Dialect::MySql ? table.reference(link.dialect(), "_queuescope_new") : name;
    const auto indexes = indexesOf(link, table);
    if (dialect != Dialect::Postgres) {
        for (const QStringList& row : link.queryFile("entanglements", {{"name", link.literal(table.name)}}))
            throw Error(
                say("%1 has %2, which rebuilding it would lose. Use the library's own migration.", table.name, row[0]));
    }

    Script script;
    for (const QString& leftover :
         dialect == Dialect::MySql ? QStringList{backup, after, target} : QStringList{backup, after})
        script.add("Clear what an earlier run left", "DROP TABLE IF EXISTS %1", leftover);
    if (dialect == Dialect::Postgres) {
        script.add("Keep writers out", "LOCK %1", name);
        script.add("Back up the table", "CREATE TABLE %1 (LIKE %2 INCLUDING DEFAULTS)", backup, name);
        script.add("Back up its rows", "INSERT INTO %1 SELECT * FROM %2", backup, name);
        script.add("Make the dates epoch milliseconds", "ALTER TABLE %1 %2", name, reshapeClauses(table, dialect));
    } else if (dialect == Dialect::MySql) {
        script.add("Start a copy", "CREATE TABLE %1 LIKE %2", target, name);
        script.add("Make its dates epoch milliseconds", "ALTER TABLE %1 %2", target, reshapeClauses(table, dialect));
        copyRows(link, table, name, target, script);
    } else {
        for (const SqlIndex& index : indexes)
            script.add("Set an index aside", "DROP INDEX %1", link.identifier(index.name));
        script.add("Keep the old table as the backup", "ALTER TABLE %1 RENAME TO %2", name, backup);
        script.add("Create it with epoch milliseconds", "CREATE TABLE %1 (%2)", name, sqliteDefinition(link, table));
        copyRows(link, table, backup, name, script);
        for (const SqlIndex& index : indexes)
            script.add("Put an index back", "%1", index.definition);
    }
    fillDates(link, target, schedules, script);
    if (dialect == Dialect::Postgres && !table.column("created_at"))
        script.add("Require created_at", "ALTER TABLE %1 ALTER created_at SET NOT NULL", name);
    if (std::none_of(indexes.begin(), indexes.end(),
                     [](const SqlIndex& index) { return index.columns == u"status,next_run_at"; }))
        script.add("Index the next runs", "CREATE INDEX %1 ON %2 (status, next_run_at)",
                   link.identifier(table.name + "_status_next_run"), target);
    script.add("Record the result, for undo to compare with", "CREATE TABLE %1 AS SELECT * FROM %2", after, target);
    if (dialect == Dialect::MySql)
        script.add("Swap the copy in, keeping the old table as the backup", "RENAME TABLE %1 TO %2, %3 TO %1", name,
                   backup, target);
    return script.steps;
}

std::vector<Step> undoSteps(SqlLink& link, const SqlTable& table, const SqlTable& backup)
{
    const QString name = table.reference(link.dialect());
    const QString old = backup.reference(link.dialect());
    Script script;
    if (link.dialect() == Dialect::MySql) {
        const QString aside = table.reference(link.dialect(), "_queuescope_new");
        script.add("Clear what an earlier run left", "DROP TABLE IF EXISTS %1", aside);
        script.add("Swap the backup in", "RENAME TABLE %1 TO %2, %3 TO %1", name, aside, old);
        script.add("Drop the upgraded table", "DROP TABLE %1", aside);
    } else if (link.dialect() == Dialect::Sqlite) {
        const auto indexes = indexesOf(link, table);
        script.add("Drop the upgraded table", "DROP TABLE %1", name);
        script.add("Put the backup in its place", "ALTER TABLE %1 RENAME TO %2", old, name);
        for (const SqlIndex& index : indexes) {
            if (backup.column("next_run_at") || !index.columns.contains("next_run_at"))
                script.add("Put an index back", "%1", index.definition);
        }
    } else {
        QStringList types;
        QStringList values;
        QStringList rules;
        for (const SqlColumn& column : backup.columns) {
            if (!isDateColumn(column))
                continue;
            types << say(table.column(column.name) ? "ALTER %1 DROP NOT NULL, ALTER %1 TYPE %2 USING NULL"
                                                   : "ADD %1 %2",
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
        script.add("Restore the dates", "UPDATE %1 t SET %2 FROM %3 old WHERE old.id = t.id", name, values.join(", "),
                   old);
        script.add("Restore the defaults", "ALTER TABLE %1 %2", name, rules.join(",\n  "));
        script.add("Drop the backup", "DROP TABLE %1", old);
    }
    script.add("Drop the record of the upgrade", "DROP TABLE %1", table.reference(link.dialect(), afterSuffix));
    return script.steps;
}

} // namespace qs
