#include "models/stores/postgres/discovery.h"

#include "models/sample/format.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QRegularExpression>

#include <map>

namespace qs {

namespace {

struct CatalogTable {
    DbRow row;
    QJsonObject columnTypes;
};

/// By schema and name.
using Catalog = std::map<std::pair<QString, QString>, CatalogTable>;

QStringList siblingsOf(const SystemDescription& system)
{
    QStringList names;
    for (const ColumnNeed& need : system.columns)
        names << need.sibling;
    for (const LayoutVariant& variant : system.variants) {
        for (const ColumnNeed& need : variant.when)
            names << need.sibling;
    }
    for (const SideTable& side : system.sideTables)
        names << side.name;
    names.removeAll(QString());
    names.removeDuplicates();
    return names;
}

bool isTableName(const QString& text)
{
    static const QRegularExpression form(R"(^((?:[^\W\d][\w$]*|"(?:[^"]|"")+"))(?:\s*\.\s*(?1))?$)",
                                         QRegularExpression::UseUnicodePropertiesOption);
    return form.match(text).hasMatch();
}

Catalog readCatalog(PgConnection& connection, const std::vector<SystemDescription>& systems)
{
    QStringList telltales;
    QStringList named;
    QStringList siblings;
    for (const SystemDescription& system : systems) {
        if (system.table.isEmpty())
            telltales << system.columns.front().column;
        else if (isTableName(system.table)) // the server would fail the whole statement over it
            named << system.table;
        siblings << siblingsOf(system);
    }
    Catalog catalog;
    for (const DbRow& row :
         connection.read({sqlFile("postgres/discover_tables"),
                          {arrayParameter(telltales), arrayParameter(named), arrayParameter(siblings)}}))
        catalog.insert({{row.text("schema"), row.text("relname")}, {row, row.json("columns").toObject()}});
    return catalog;
}

bool hasColumns(const Catalog& catalog, const CatalogTable& table, const std::vector<ColumnNeed>& needs)
{
    return std::all_of(needs.begin(), needs.end(), [&](const ColumnNeed& need) {
        const auto sibling = catalog.find({table.row.text("schema"), need.sibling});
        if (!need.sibling.isEmpty() && sibling == catalog.end())
            return false;
        const QJsonValue type = (need.sibling.isEmpty() ? table : sibling->second).columnTypes[need.column];
        return type.isString() && (need.type.isEmpty() || type == need.type);
    });
}

bool fits(const Catalog& catalog, const CatalogTable& table, const SystemDescription& system)
{
    if (!system.table.isEmpty())
        return table.row.json("named_as").toArray().contains(system.table);
    const auto rulesOut = [&](const ColumnNeed& need) { return hasColumns(catalog, table, {need}); };
    return hasColumns(catalog, table, system.columns) &&
           std::none_of(system.withoutAny.begin(), system.withoutAny.end(), rulesOut) &&
           (system.without.empty() || !hasColumns(catalog, table, system.without));
}

QString missingGrant(const Catalog& catalog, const DbRow& table, const SystemDescription& system, const QString& role)
{
    QStringList closed;
    for (const QString& name : QStringList{table.text("relname")} + siblingsOf(system)) {
        const auto found = catalog.find({table.text("schema"), name});
        if (found != catalog.end() && !found->second.row.flag("selectable"))
            closed << found->second.row.text("name");
    }
    QStringList grants;
    if (!table.flag("schema_usable"))
        grants << say("GRANT USAGE ON SCHEMA %1 TO %2;", table.text("schema"), role);
    if (!closed.isEmpty())
        grants << say("GRANT SELECT ON %1 TO %2;", closed.join(", "), role);
    if (table.flag("row_security"))
        grants << say("ALTER ROLE %1 BYPASSRLS;", role);
    return grants.join(' ');
}

QueueTable describeTable(const Catalog& catalog, const CatalogTable& found, const SystemDescription& system,
                         Layout layout, const QString& role)
{
    const DbRow& row = found.row;
    const QString bareName = row.text("relname");
    QueueTable table{
        .oid = static_cast<RelationId>(row.integer("oid")),
        .system = system.name,
        .schema = row.text("schema"),
        .name = row.text("name"),
        .bareName = bareName,
        .mainTable = row.text("name"),
        .defaultQueue = bareName.startsWith(system.tablePrefix) ? bareName.mid(system.tablePrefix.size()) : bareName,
        .layout = std::move(layout),
        .columns = found.columnTypes.keys(),
        .readable = row.flag("schema_usable") && row.flag("selectable"),
        .missingGrant = missingGrant(catalog, row, system, role),
    };
    table.layout.bind({{"schema", table.schema},
                       {"table", table.name},
                       {"alias", quoteIdentifier(bareName)},
                       {"oid", QString::number(table.oid)}},
                      fillSql);
    return table;
}

/// The table, and then its side tables.
std::vector<QueueTable> describeSystem(const Catalog& catalog, const CatalogTable& found,
                                       const SystemDescription& system, const QString& role)
{
    const Layout layout = system.layoutFor([&](const auto& needs) { return hasColumns(catalog, found, needs); });
    std::vector<QueueTable> tables{describeTable(catalog, found, system, layout, role)};
    for (const SideTable& side : system.sideTables) {
        const auto beside = catalog.find({found.row.text("schema"), side.name});
        if (beside == catalog.end())
            continue;
        Layout own = side.layout;
        own.isUtc = own.isUtc || layout.isUtc;
        own.statesExclusive = !own.has(Part::Ready);
        if (!own.has(Part::Ready))
            own.parts[Part::Ready] = "false";
        for (const Part shown : {Part::Id, Part::Kind, Part::Payload})
            own.parts[shown] = own.has(shown) ? own[shown] : layout[shown];
        tables.push_back(describeTable(catalog, beside->second, system, own, role));
        tables.back().mainTable = tables.front().name;
        tables.back().defaultQueue = tables.front().defaultQueue;
    }
    return tables;
}

} // namespace

Statement aboutPartitions(const QString& file, const std::vector<RelationId>& tables)
{
    QStringList oids;
    for (const RelationId oid : tables)
        oids << QString::number(oid);
    return {sqlFile(file, {{"partitions", sqlFile("postgres/partitions")}}), {arrayParameter(oids)}};
}

QString QueueTable::inQueue(const QString& queue) const
{
    return queueCondition(layout.expression(Part::Queue, {}), queue, queue == defaultQueue);
}

Statement QueueTable::aboutPartitions(const QString& file) const
{
    return qs::aboutPartitions(file, {oid});
}

Statement QueueTable::readCounter(PgConnection& connection) const
{
    const QString parts = connection.read(aboutPartitions("postgres/table_parts")).at(0).text("parts");
    return {sqlFile("postgres/own_reads"), {parts.isEmpty() ? "{}" : parts}};
}

Discovery discoverQueueTables(PgConnection& connection, const std::vector<SystemDescription>& systems,
                              const QString& role)
{
    const Catalog catalog = readCatalog(connection, systems);
    Discovery discovery;
    QSet<qint64> taken;
    for (const SystemDescription& system : systems) {
        bool found = false;
        for (const auto& entry : catalog) {
            const CatalogTable& table = entry.second;
            if (!fits(catalog, table, system))
                continue;
            found = true;
            if (taken.contains(table.row.integer("oid")))
                continue;
            for (QueueTable& described : describeSystem(catalog, table, system, role)) {
                if (!taken.contains(described.oid))
                    taken << discovery.tables.emplace_back(std::move(described)).oid;
            }
        }
        if (!found && !system.table.isEmpty()) {
            discovery.missing.push_back(
                {say("system \"%1\"", system.name),
                 isTableName(system.table)
                     ? say("this database has no table %1", system.table)
                     : say("%1 is not a table's name; write it as in SQL, with double quotes", system.table)});
        }
    }
    return discovery;
}

} // namespace qs
