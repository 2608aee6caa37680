#include "models/stores/mysql/fetchreader.h"

#include "models/figures/format.h"
#include "models/stores/counts/counted.h"
#include "models/stores/sql/dialect.h"

#include <QRegularExpression>

namespace qs {

namespace {

Query<std::vector<IndexStats>> mySqlIndexQuery(const QueueTable& table, const WantedIndex& wanted)
{
    const auto parse = [wanted](const Reply& reply) {
        std::vector<IndexStats> indexes;
        for (const DbRow& row : reply.rows()) {
            const IndexKeys keys = parseKeys(row.text("index_keys"));
            indexes.push_back({.name = row.text("name"),
                               .bareName = row.text("name"),
                               .shape = shapeText(keys, {}),
                               .fit = wanted.isServedBy(keys, false) ? IndexFit::Serves : IndexFit::Unrelated});
        }
        return indexes;
    };
    return {{{{sqlFile("mysql/indexes", {{"name", quoteLiteral(Dialect::MySql, table.bareName)}})}}}, parse};
}

FetchCost parseMySqlFetch(const Reply& reply)
{
    enum Place { Plan, Idle, Before, Began, Fetch, Ended, After };
    FetchCost cost;
    for (const DbRow& row : reply.rows(Plan)) {
        cost.plan += say("access %1, index %2, about %3 rows. %4", row.text("type"),
                         row.isNull("key") ? "none" : row.text("key"), row.text("rows"), row.text("Extra"));
        cost.sorts = cost.sorts || row.text("Extra").contains("filesort");
    }
    if (const auto& error = reply.answers.at(Fetch).error; error && error->isCancelled()) {
        cost.timedOut = true;
        cost.time = statementTimeLimit;
        return cost;
    }
    const auto counter = [&](Place place) {
        qint64 sum = 0;
        for (const DbRow& row : reply.rows(place))
            sum += row.integer("Value");
        return sum;
    };
    // Reading the counters moves them too.
    cost.rowsRead = std::max<qint64>(counter(After) - 2 * counter(Before) + counter(Idle), 0);
    cost.time = reply.rows(Ended).at(0).seconds("at").value_or(0s) - reply.rows(Began).at(0).seconds("at").value_or(0s);
    return cost;
}

Query<FetchCost> mySqlFetchQuery(const QueueTable& table, const QString& queue)
{
    const WaitingKind kind = table.layout.waitingKinds().front();
    const QString column = table.layout.jobs.queue.orElse({});
    const bool isNamed = !column.isEmpty() && queue != table.defaultQueue;
    const QString fetch =
        sqlFile("mysql/fetch", {{"table", table.reference},
                                {"in_queue", isNamed ? column + " = " + quoteLiteral(Dialect::MySql, queue) : "true"},
                                {"where", kind.where},
                                {"is_due", kind.isDue},
                                {"order", table.layout.fetch.order.text + '\n'}});
    const Statement counters{sqlFile("mysql/rows_read")};
    const Statement clock{say("SELECT %1 AS at", epochNowSql(Dialect::MySql))};
    return {{{{"EXPLAIN FORMAT=TRADITIONAL " + fetch}, counters, counters, clock, {fetch}, clock, counters}},
            parseMySqlFetch};
}

} // namespace

std::optional<WantedIndex> wantedOnMySql(const QueueTable& table)
{
    auto wanted = WantedIndex::of(table.layout);
    if (!wanted)
        return std::nullopt;
    const auto isColumn = [&](const QString& name) { return table.columns.contains(name, Qt::CaseInsensitive); };
    if (!wanted->predicate.isEmpty()) {
        // The columns that the filter holds to one value go first, in place of a predicate.
        static const QRegularExpression nullTest(R"((?:^|\bAND\s)\s*(\w+)\s+IS\s+NULL\b)",
                                                 QRegularExpression::CaseInsensitiveOption);
        for (const auto& match : nullTest.globalMatch(wanted->predicate))
            wanted->pinned << match.captured(1).toLower();
        QStringList leading = wanted->pinned;
        leading.removeIf([&](const QString& name) { return name == wanted->queueColumn || !isColumn(name); });
        const IndexKeys keys = parseKeys(leading.join(", "));
        wanted->keys.insert(wanted->keys.begin(), keys.begin(), keys.end());
        wanted->predicate.clear();
        wanted->filters = !leading.isEmpty();
    }
    return std::ranges::all_of(wanted->keys, isColumn, &IndexKey::column) ? wanted : std::nullopt;
}

void MySqlFetchReader::prepare(Round& round, const QueueTable& table, const Changes& changes,
                               std::span<const QueueStats> queues)
{
    const auto wanted = wantedOnMySql(table);
    if (!wanted)
        return;
    m_wanted = shapeText(wanted->keys, {});
    m_indexes.offer(round, changes, [&table, wanted = *wanted] { return mySqlIndexQuery(table, wanted); });

    const auto depth = [](const QueueStats& queue) { return jobsSeen(queue.ready); };
    const auto deepest = std::ranges::max_element(queues, {}, depth);
    if (deepest == queues.end() || depth(*deepest) == 0)
        return m_fetch.forget();
    m_fetch.offer(
        round, changes, [&table, queue = deepest->id.name] { return mySqlFetchQuery(table, queue); },
        [this, queue = deepest->id.name](const FetchCost&, const Reply&) { m_measuredQueue = queue; });
}

void MySqlFetchReader::complete(TableStats& stats, std::span<QueueStats> queues, Instant now) const
{
    stats.wantedIndex = m_wanted;
    stats.indexes = m_indexes.answer();
    const Reading<FetchCost>& fetch = m_fetch.answer();
    for (QueueStats& queue : queues) {
        if (queue.id.name == m_measuredQueue && fetch.isKnown() && now - fetch.readAt() < oldestUsefulFigure)
            queue.fetch = fetch;
    }
}

} // namespace qs
