#include "models/stores/postgres/pgcatalog.h"

#include "models/text/sqltext.h"

#include <QJsonArray>
#include <QJsonObject>

namespace qs {

namespace {

QHash<QString, QString> textsByKey(const QJsonValue& json)
{
    QHash<QString, QString> texts;
    const QJsonObject object = json.toObject();
    for (auto entry = object.begin(); entry != object.end(); ++entry)
        texts[entry.key()] = entry.value().toString();
    return texts;
}

QHash<QString, QStringList> listsByKey(const QJsonValue& json)
{
    QHash<QString, QStringList> lists;
    const QJsonObject object = json.toObject();
    for (auto entry = object.begin(); entry != object.end(); ++entry)
        lists[entry.key()] = entry.value().toVariant().toStringList();
    return lists;
}

Partition partitionFromCatalog(const DbRow& row)
{
    Partition partition{.oid = static_cast<RelationId>(row.integer("oid")),
                        .name = row.text("name"),
                        .bareName = row.text("relname"),
                        .schema = row.text("schema"),
                        .options = textsByKey(row.json("options")),
                        .autovacuumEnabled = row.flag("autovacuum"),
                        .vacuumBase = row.number("base"),
                        .vacuumScale = row.number("scale"),
                        .vacuumCap = row.number("cap"),
                        .partialIndexes = row.json("partial_indexes").toVariant().toStringList(),
                        .indexFiles = row.text("index_files")};
    for (const QString& index : row.text("indexes").split(',', Qt::SkipEmptyParts))
        partition.indexes.push_back(index.toUInt());
    return partition;
}

Catalog parsePostgresCatalog(const Reply& reply)
{
    std::map<qint64, std::vector<Partition>> partitions;
    for (const DbRow& row : reply.rows(1))
        partitions[row.integer("root")].push_back(partitionFromCatalog(row));

    Catalog catalog;
    for (const DbRow& row : reply.rows(0)) {
        catalog.role = row.text("role");
        catalog.tables[{row.text("schema"), row.text("relname")}] = {
            .name = row.text("name"),
            .schema = row.text("schema"),
            .reference = row.text("name"),
            .bareName = row.text("relname"),
            .types = textsByKey(row.json("columns")),
            .labels = listsByKey(row.json("labels")),
            .namedAs = row.json("named_as").toVariant().toStringList(),
            .isSchemaUsable = row.flag("schema_usable"),
            .isSelectable = row.flag("selectable"),
            .hasRowSecurity = row.flag("row_security"),
            .isOnPrimaryOnly = row.flag("primary_only"),
            .oid = static_cast<RelationId>(row.integer("oid")),
            .partitions = partitions[row.integer("oid")]};
    }
    // If these cannot be read, queues go by their tables' names.
    for (const DbRow& row : reply.answers.at(2).rows)
        catalog.queueNames[{row.text("schema"), row.text("lowered")}] = row.text("name");
    return catalog;
}

} // namespace

Query<Catalog> postgresCatalogQuery(const std::vector<SystemDescription>& systems)
{
    QStringList telltales;
    QStringList named;
    QStringList siblings;
    QStringList nameTables;
    QStringList nameColumns;
    for (const SystemDescription& system : systems) {
        const Detection& detection = system.detection;
        if (detection.table.isEmpty())
            telltales << detection.columns.front().column;
        else if (isTableName(detection.table)) // the server would fail the whole statement over it
            named << detection.table;
        siblings << system.siblings() << system.jobSiblings();
        if (system.queueNames) {
            nameTables << system.queueNames->sibling;
            nameColumns << system.queueNames->column;
        }
    }
    const QStringList parameters{arrayParameter(telltales), arrayParameter(named), arrayParameter(siblings)};
    SqlPieces pieces{{"candidates", sqlFile("postgres/discover_candidates")}};
    pieces["partitions"] = sqlFile("postgres/partitions", {{"roots", "ARRAY(SELECT oid FROM candidates)"}});
    return {{{{sqlFile("postgres/discover_tables", pieces), parameters},
              {sqlFile("postgres/discover_partitions", pieces), parameters},
              {sqlFile("postgres/discover_queue_names"), {arrayParameter(nameTables), arrayParameter(nameColumns)}}}},
            parsePostgresCatalog};
}

} // namespace qs
