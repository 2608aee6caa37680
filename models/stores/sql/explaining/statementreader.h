#pragma once

#include "models/figures/activity.h"
#include "models/figures/dialect.h"
#include "models/stores/pacedquery.h"

#include <QHash>

namespace qs {

class ActivityMeter;

/// Reads what each statement costs from pg_stat_statements or performance_schema, where they exist.
class StatementReader
{
public:
    explicit StatementReader(Dialect dialect) : m_folder(dialectName(dialect) + '/') {}

    void prepare(Round& round);
    /// The costliest first. Only those that another client's session was seen in, which leaves out our own.
    std::vector<StatementCost> statements(const ActivityMeter& meter, Instant now) const;

private:
    struct Totals {
        double calls = 0;
        Seconds time{};
        Seconds lowestMean{};
        /// Its statementKey. Its text is read only once it is among the costliest.
        QString key;
    };
    /// By the server's id of the statement.
    using AllTotals = QHash<QString, Totals>;

    void compare(AllTotals& now, Instant at);

    QString m_folder;
    PacedQuery<DbRows> m_schema{Purpose::Detail, 5min};
    PacedQuery<AllTotals> m_totals{Purpose::Detail, 4s, 0.04};
    std::vector<std::pair<QString, StatementCost>> m_costliest;
};

} // namespace qs
