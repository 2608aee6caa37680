#pragma once

#include "models/figures/activity.h"
#include "models/stores/pacedquery.h"
#include "models/stores/sql/queuetable.h"

namespace qs {

/// Finds what has changed in the server's settings and the database's tables, by comparing each reading with the last.
/// It runs sql/DIALECT/settings.sql and table_parts.sql, and application_counters.sql where there is one.
class SurroundingsReader
{
public:
    explicit SurroundingsReader(Dialect dialect) : m_folder(dialectName(dialect) + '/') {}

    void prepare(Round& round, const Changes& commits, const std::vector<QueueTable>& tables);
    Reading<Surroundings> surroundings() const;

private:
    using Settings = QHash<QString, QString>;
    /// By table: each column, index, trigger, constraint and grant, as its kind and its name.
    using Parts = QHash<QString, QSet<QString>>;
    using Counters = QHash<QString, double>;

    void compare(const Settings& now, Instant at);
    void compare(const Parts& now, Instant at);
    void compare(const Counters& now, Instant at);
    void note(ServerChange change);

    QString m_folder;
    PacedQuery<Settings> m_settings{Purpose::Detail, 4s, 0.03};
    PacedQuery<Parts> m_parts{Purpose::Detail, 4s, 0.04};
    PacedQuery<Counters> m_counters{Purpose::Detail, 4s, 0.02};
    QStringList m_queueTables;
    Surroundings m_found;
};

} // namespace qs
