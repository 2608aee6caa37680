#pragma once

#include "models/stores/sql/queuetable.h"
#include "models/systems/systemdescription.h"

#include <map>

namespace qs {

struct CatalogTable {
    /// As in QueueTable.
    QString name;
    QString schema;
    QString reference;
    QString bareName;
    /// By column, in PostgreSQL's names.
    QHash<QString, QString> types;
    /// By column, for those of an enum type.
    QHash<QString, QStringList> labels;
    /// The `table` of each description that names it.
    QStringList namedAs;
    bool isSchemaUsable = true;
    bool isSelectable = true;
    bool hasRowSecurity = false;
    /// An unlogged table on a standby, which nobody can read.
    bool isOnPrimaryOnly = false;
    RelationId oid = 0;
    std::vector<Partition> partitions;
};

/// The tables that descriptions may be about.
struct Catalog {
    /// By schema and bare name.
    std::map<std::pair<QString, QString>, CatalogTable> tables;
    /// The names of queues that have capitals, by schema and the name in lower case.
    std::map<std::pair<QString, QString>, QString> queueNames;
    /// Ours, quoted where SQL needs it.
    QString role;

    /// Null if there is none of that name in the table's schema.
    const CatalogTable* beside(const CatalogTable& table, const QString& bareName) const;
    bool hasColumns(const CatalogTable& table, const std::vector<ColumnNeed>& needs) const;
};

/// Whether it has the form of a table's name in SQL.
bool isTableName(const QString& text);

/// For a store that lists the columns of the connection's own database, in sql/DIALECT/discover_columns.sql.
Query<Catalog> columnsCatalogQuery(Dialect dialect, const QString& typeWithZone);

} // namespace qs
