#pragma once

#include "models/figures/boringnodestate.h"
#include "models/stores/sql/sqllink.h"

namespace qs {

struct SqlColumn {
    QString name;
    QString type;
    bool notNull = false;
    /// As SQL; null for none.
    QString defaultValue;
    bool isKey = false;

    bool isInteger() const { return type.contains("int", Qt::CaseInsensitive); }
};

/// A table with a column that boringnode's have.
struct SqlTable {
    QString schema; ///< PostgreSQL only; quoted where SQL needs it
    QString name;
    std::vector<SqlColumn> columns;

    const SqlColumn* column(const QString& named) const;
    bool holdsJobs() const;
    /// The upgrade's own copies do not count.
    bool holdsSchedules() const;
    /// Quoted. With a suffix, the table of that name beside it.
    QString reference(Dialect dialect, const QString& suffix = {}) const;
};

struct SqlIndex {
    QString name;
    /// Joined by commas.
    QString columns;
    QString definition;
};

inline const QStringList scheduleDateColumns{"from_date", "to_date", "next_run_at", "last_run_at", "created_at"};
inline const QString epochSuffix = "__epoch";
inline const QString backupSuffix = "_queuescope_07";

Query<std::vector<SqlTable>> boringnodeTablesQuery(Dialect dialect);
std::vector<SqlTable> findBoringnodeTables(SqlLink& link);
/// The copy that the upgrade keeps beside a table under this suffix; null if there is none.
const SqlTable* copyOf(const std::vector<SqlTable>& tables, const SqlTable& table, const QString& suffix);
std::vector<SqlIndex> indexesOf(SqlLink& link, const SqlTable& table);
/// Its payload and error columns that stop short of LONGTEXT.
std::vector<SqlColumn> narrowTextColumns(Dialect dialect, const SqlTable& table);

/// A column's value as text that does not depend on the session's date style.
QString asText(Dialect dialect, const SqlColumn& column);
BoringnodeState::Layout layoutOf(const SqlTable& schedules);
/// The state of the schedules in one schema.
Query<BoringnodeState> boringnodeStateQuery(Dialect dialect, const std::vector<SqlTable>& tables,
                                            const QString& schema);

} // namespace qs
