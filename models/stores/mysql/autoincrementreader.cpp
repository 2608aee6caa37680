#include "models/stores/mysql/autoincrementreader.h"

#include "models/stores/sql/dialect.h"
#include "models/text/sqltext.h"

namespace qs {

static QString firstWordOf(const QString& table)
{
    return table.section('_', 0, 0);
}

static SequenceUse autoIncrementOf(const DbRow& row, const QStringList& queueTables, Instant at)
{
    static const QHash<QString, int> widths{{"tinyint", 8}, {"smallint", 16}, {"mediumint", 24}, {"int", 32}};
    const QString table = row.text("table_name");
    const bool isUnsigned = row.flag("is_unsigned");
    const int bits = widths.value(row.text("type"), 64) - (isUnsigned ? 0 : 1);
    const auto relative = std::ranges::find(queueTables, firstWordOf(table), firstWordOf);
    return {.gauge = {.name = table + '.' + row.text("column_name"),
                      .table = queueTables.contains(table) || relative == queueTables.end() ? table : *relative,
                      .used = {row.integer("used"), Quality::Exact, at},
                      .limit = bits < 63 ? (qint64(1) << bits) - 1 : std::numeric_limits<qint64>::max()},
            .columnTable = quoteIdentifier(Dialect::MySql, table),
            .column = quoteIdentifier(Dialect::MySql, row.text("column_name")),
            .columnType = row.text("type") + (isUnsigned ? " unsigned" : ""),
            .endsAtColumn = bits < 63};
}

void AutoIncrementReader::prepare(Round& round, const QStringList& queueTables)
{
    const auto make = [queueTables] {
        QStringList words{"''"};
        for (const QString& table : queueTables)
            words << quoteLiteral(Dialect::MySql, firstWordOf(table));
        words.removeDuplicates();
        const auto parse = [queueTables](const Reply& reply) {
            std::vector<SequenceUse> sequences;
            for (const DbRow& row : reply.rows())
                sequences.push_back(autoIncrementOf(row, queueTables, reply.at));
            return sequences;
        };
        return Query<std::vector<SequenceUse>>{{{{sqlFile("mysql/auto_increments", {{"words", words.join(", ")}})}}},
                                               parse};
    };
    m_query.offer(round, {}, make, [this](std::vector<SequenceUse>& sequences, const Reply&) {
        for (SequenceUse& sequence : sequences)
            sequence.gauge.growth = m_growth[sequence.gauge.name].add(sequence.gauge.used);
    });
}

const Reading<std::vector<SequenceUse>>& AutoIncrementReader::sequences(std::vector<BlindSpot>& blindSpots) const
{
    if (m_query.keepsFailing())
        blindSpots.push_back({.what = "id sequences", .why = m_query.failure(), .prevents = "sequence-exhausted"});
    return m_query.answer();
}

} // namespace qs
