#include "models/stores/sql/explaining/statementreader.h"

#include "models/stores/sql/explaining/activitymeter.h"
#include "models/text/sqltext.h"
#include "models/text/statementtext.h"

namespace qs {

void StatementReader::prepare(Round& round)
{
    const Changes changes{.isUrgent = !round.urgentTables.isEmpty()};
    m_schema.offer(round, {}, [this] { return rowsQuery({sqlFile(m_folder + "statements_schema")}); });
    if (!m_schema.answer().isKnown() || m_schema.answer()->empty())
        return;
    // A refusal is logged by the server, and privileges seldom change.
    m_totals.shortestGap = m_totals.keepsFailing() ? 5min : changes.isUrgent ? 4s : 30s;
    const auto parse = [](const Reply& reply) {
        AllTotals all;
        for (const DbRow& row : reply.rows())
            all[row.text("id")] = {row.number("calls").value_or(0),
                                   row.seconds("seconds").value_or(0s),
                                   {},
                                   statementKey(withoutLiterals(row.text("statement")))};
        return all;
    };
    const auto make = [this, parse] {
        QStringList unread{"''"};
        for (const auto& entry : m_costliest) {
            if (m_totals.answer().isKnown() && m_totals.answer()->value(entry.first).key.isEmpty())
                unread << quoteLiteral(entry.first);
        }
        const SqlPieces pieces{{"schema", m_schema.answer()->front().text("schema")},
                               {"unread", unread.join(", ")},
                               {"reads_texts", unread.size() > 1 ? "true" : "false"}};
        return Query<AllTotals>{{{{sqlFile(m_folder + "statement_totals", pieces)}}}, parse};
    };
    m_totals.offer(round, changes, make, [this](AllTotals& now, const Reply& reply) { compare(now, reply.at); });
}

void StatementReader::compare(AllTotals& now, Instant at)
{
    constexpr size_t mostKept = 40;
    const AllTotals before = m_totals.answer().valueOr({});
    const Seconds span = at - m_totals.answer().readAt();
    m_costliest.clear();
    for (auto&& [id, totals] : now.asKeyValueRange()) {
        // One that has fewer calls than before was reset.
        const Totals earlier = before.value(id).calls <= totals.calls ? before.value(id) : Totals();
        const Seconds mean = totals.time / std::max(totals.calls, 1.0);
        totals.lowestMean = earlier.calls > 0 ? std::min(earlier.lowestMean, mean) : mean;
        totals.key = totals.key.isEmpty() ? earlier.key : totals.key;
        if (const double calls = totals.calls - earlier.calls; calls > 0 && !before.isEmpty() && span > 0s)
            m_costliest.emplace_back(id, StatementCost{.callsPerSecond = calls / span.count(),
                                                       .callTime = (totals.time - earlier.time) / calls,
                                                       .usualCallTime = totals.lowestMean});
    }
    std::ranges::sort(m_costliest, std::greater(), [](const auto& entry) {
        return std::pair(entry.second.callTime * entry.second.callsPerSecond, entry.first);
    });
    m_costliest.resize(std::min(m_costliest.size(), mostKept));
}

std::vector<StatementCost> StatementReader::statements(const ActivityMeter& meter, Instant now) const
{
    std::vector<StatementCost> all;
    if (!m_totals.answer().isKnown() || now - m_totals.trueAt() > 1min)
        return all;
    for (const auto& entry : m_costliest) {
        const QString key = m_totals.answer()->value(entry.first).key;
        const auto work = key.isEmpty() ? std::nullopt : meter.seenAs(key);
        if (!work)
            continue;
        StatementCost& cost = all.emplace_back(entry.second);
        std::tie(cost.statement, cost.purpose, cost.table) = std::tie(work->statement, work->purpose, work->table);
    }
    return all;
}

} // namespace qs
