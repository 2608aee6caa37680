#include "models/stores/postgres/readloadmeter.h"

namespace qs {

void ReadLoadMeter::update(PgConnection& connection, const QueueTable& table, qint64 ownRowsRead, TableStats& stats)
{
    // Backends report about once a second, so shorter steps would see nothing half the time.
    constexpr Seconds step = 1400ms;
    constexpr size_t marksKept = 7;
    Mark mark{steadyNow(), 0, 0, m_own};
    m_own += ownRowsRead;
    for (const PartitionStats& partition : stats.partitions) {
        mark.read += partition.rowsRead;
        mark.changed += partition.rowsChanged;
    }
    if (!stats.updates.isKnown())
        m_marks.clear();
    if (m_marks.empty() || mark.at - m_marks.back().at >= step)
        m_marks.push_back(mark);
    if (m_marks.size() > marksKept)
        m_marks.pop_front();
    if (m_marks.size() < 3)
        return;

    // Our own reads may be reported a step late, so two steps' worth are taken off each.
    // The median leaves out a single large query.
    std::vector<double> rates;
    for (size_t i = 1; i < m_marks.size(); ++i) {
        const qint64 own = m_marks[i].own - m_marks[i < 2 ? 0 : i - 2].own;
        const Seconds span = m_marks[i].at - m_marks[i - 1].at;
        rates.push_back(static_cast<double>(m_marks[i].read - m_marks[i - 1].read - own) / span.count());
    }
    std::sort(rates.begin(), rates.end());
    const Seconds span = m_marks.back().at - m_marks.front().at;
    ReadLoad load{std::max(0.0, rates[(rates.size() - 1) / 2]),
                  static_cast<double>(m_marks.back().changed - m_marks.front().changed) / span.count()};
    if (load.isHeavy()) {
        const auto heaviest = [&] {
            for (const DbRow& extension : connection.read({sqlFile("postgres/statements_schema")})) {
                const QString sql = sqlFile("postgres/heaviest_statement", {{"schema", extension.text("schema")}});
                for (const DbRow& row : connection.read({sql, {table.bareName}}))
                    return withoutSecrets(row.text("query"));
            }
            return QString();
        };
        load.statement = m_statement.ask(connection, heaviest).valueOr({});
    }
    stats.readLoad = Reading<ReadLoad>::estimate(load);
}

} // namespace qs
