#include "models/stores/sql/catalog.h"

#include "models/stores/sql/dialect.h"

#include <QRegularExpression>

namespace qs {

const CatalogTable* Catalog::beside(const CatalogTable& table, const QString& bareName) const
{
    const auto found = tables.find({table.schema, bareName});
    return found == tables.end() ? nullptr : &found->second;
}

bool Catalog::hasColumns(const CatalogTable& table, const std::vector<ColumnNeed>& needs) const
{
    return std::all_of(needs.begin(), needs.end(), [&](const ColumnNeed& need) {
        const CatalogTable* holder = need.sibling.isEmpty() ? &table : beside(table, need.sibling);
        return holder && holder->types.contains(need.column) &&
               (need.type.isEmpty() || holder->types[need.column] == need.type) &&
               (need.label.isEmpty() || holder->labels.value(need.column, {need.label}).contains(need.label));
    });
}

bool isTableName(const QString& text)
{
    static const QRegularExpression form(R"(^((?:[^\W\d][\w$]*|"(?:[^"]|"")+"))(?:\s*\.\s*(?1))?$)",
                                         QRegularExpression::UseUnicodePropertiesOption);
    return form.match(text).hasMatch();
}

Query<Catalog> columnsCatalogQuery(Dialect dialect, const QString& typeWithZone)
{
    const auto parse = [dialect, typeWithZone](const Reply& reply) {
        Catalog catalog;
        for (const DbRow& row : reply.rows()) {
            const QString schema = quoteIdentifier(dialect, row.text("schema_name"));
            const QString name = row.text("table_name");
            CatalogTable& table = catalog.tables[{schema, name}];
            if (table.name.isEmpty())
                table = {name, schema, quoteIdentifier(dialect, name), name, {}, {}, {name, quoteIdentifier(name)}};
            const QString type = row.text("type").toLower();
            table.types[row.text("column_name")] = type.startsWith("datetime") ? "timestamp"
                                                   : type == typeWithZone      ? "timestamptz"
                                                                               : type.section('(', 0, 0);
        }
        return catalog;
    };
    return {{{{sqlFile(dialectName(dialect) + "/discover_columns")}}}, parse};
}

} // namespace qs
