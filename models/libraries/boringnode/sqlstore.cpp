#include "models/libraries/boringnode/sqlstore.h"

namespace qs {

const BoringnodeStore& boringnodeOn(Dialect dialect)
{
    static const std::array stores{boringnodeOnPostgres(), boringnodeOnMySql(), boringnodeOnSqlite()};
    return stores.at(static_cast<size_t>(dialect));
}

bool isDateColumn(const SqlColumn& column)
{
    return scheduleDateColumns.contains(column.name) ||
           (column.name.endsWith(epochSuffix) && scheduleDateColumns.contains(column.name.chopped(epochSuffix.size())));
}

QString newDefinition(const QString& name)
{
    return name + (name == u"created_at" ? " bigint NOT NULL" : " bigint");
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

QString reshapeClauses(const SqlTable& table, QString (*clause)(const QString& name, bool exists))
{
    QStringList clauses;
    for (const QString& name : scheduleDateColumns) {
        if (table.column(name + epochSuffix))
            clauses << "DROP " + name + epochSuffix;
        clauses << clause(name, table.column(name) != nullptr);
    }
    return clauses.join(",\n  ");
}

void requireNoEntanglement(SqlLink& link, const SqlTable& table)
{
    for (const QStringList& row : link.queryFile("entanglements", {{"name", link.literal(table.name)}}))
        throw Error(
            say("%1 has %2, which rebuilding it would lose. Use the library's own migration.", table.name, row[0]));
}

} // namespace qs
