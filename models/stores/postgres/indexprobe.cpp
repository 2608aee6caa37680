#include "models/stores/postgres/indexprobe.h"

#include "models/sample/format.h"
#include "models/stores/postgres/oldestdue.h"
#include "models/stores/postgres/queryplan.h"

#include <QRegularExpression>

#include <functional>

namespace qs {

namespace {

Count addCounts(const Count& a, const Count& b)
{
    return {a.ifKnown().value_or(0) + b.ifKnown().value_or(0),
            a.isExact() && b.isExact() ? Quality::Exact : Quality::AtLeast};
}

void addWaiting(QueueStats& total, const QueueStats& kind)
{
    const bool exactAge = total.oldestReady.isExact() && kind.oldestReady.isExact();
    total.ready = addCounts(total.ready, kind.ready);
    total.scheduled = addCounts(total.scheduled, kind.scheduled);
    total.oldestReady = {std::max(total.oldestReady.ifKnown().value_or(0s), kind.oldestReady.ifKnown().value_or(0s)),
                         exactAge ? Quality::Exact : Quality::AtLeast};
}

template <typename T>
void forgetEmptyBound(Reading<T>& reading)
{
    if (reading.quality() == Quality::AtLeast && reading.value() == T{})
        reading = {};
}

/// Whether a LIMIT has a sort beneath it, which reads everything first. The first LIMIT is the tally's own.
bool sortsBeforeLimit(const QueryPlan& plan)
{
    for (size_t limit = 1; limit < plan.size(); ++limit) {
        if (plan[limit].type != u"Limit")
            continue;
        for (size_t i = limit + 1; i < plan.size() && plan[i].depth > plan[limit].depth; ++i) {
            if (plan[i].sorts())
                return true;
        }
    }
    return false;
}

} // namespace

IndexProbe::IndexProbe(PgConnection& connection, const QueueTable& table, const TableSize& size)
    : m_connection(connection), m_table(table), m_largePartitions(size.largePartitions)
{
    for (const DbRow& row : connection.read(table.aboutPartitions("postgres/partial_indexes")))
        m_partialIndexes << row.text("relname");
}

QStringList IndexProbe::queueNames()
{
    const Layout& layout = m_table.layout;
    QStringList names;
    const QString ready = layout.expression(Part::Ready, {});
    for (const auto& [file, where] :
         {std::pair{"queue_names", QString("true")}, {"queue_names", ready}, {"ready_queue_names", ready}}) {
        SqlPieces pieces = rowPieces(m_table);
        pieces.insert({{"where", where}, {"limit", QString::number(queueLimit + 1)}});
        const Statement statement{sqlFile(say("postgres/%1", file), pieces)};
        if (!isBounded(statement))
            continue;
        for (const DbRow& row : m_connection.read(statement, Planner::IndexesOnly)) {
            if (!row.isNull("name"))
                names << row.text("name");
        }
        break;
    }
    return names;
}

std::vector<JobFilter> IndexProbe::unindexedStates()
{
    const Layout& layout = m_table.layout;
    // An index's condition cannot depend on the time or on another table.
    static const QRegularExpression changeable(R"(\b(now|current_timestamp|clock_timestamp|select)\b)",
                                               QRegularExpression::CaseInsensitiveOption);
    std::vector<JobFilter> states{{"ready", layout.waitingKinds().front().where},
                                  {"running", layout.expression(Part::Running, {})},
                                  {"failed", layout.expression(Part::Failed, {})}};
    std::erase_if(states, [&](const JobFilter& state) {
        const auto isServed = [&](const QString& order, bool shared) {
            return isBounded(
                {tallyTaken(m_table, Part::Failed, probeRows(state.where, order, shared)), {arrayParameter({"q"})}});
        };
        return state.where.isEmpty() || (state.where + layout[Part::Queue]).contains(changeable) ||
               isServed({}, false) || isServed(layout[Part::FetchOrder], false) || isServed({}, true);
    });
    return states;
}

QueueFigures IndexProbe::count(const QStringList& queues, int rowLimit)
{
    constexpr qsizetype rowsInAll = 200'000;
    m_limit = static_cast<int>(
        std::clamp<qsizetype>(rowsInAll / std::max<qsizetype>(queues.size(), 1), shallowLimit, rowLimit));

    QueueFigures figures;
    for (const QString& name : queues)
        figures[name] = {.ready = Count::exact(0), .scheduled = Count::exact(0), .oldestReady = Age::exact(0s)};
    for (const WaitingKind& kind : m_table.layout.waitingKinds()) {
        QueueFigures counted = countWaiting(kind, queues).value_or(QueueFigures());
        for (auto& [name, total] : figures)
            addWaiting(total, counted[name]);
    }
    for (const Part state : {Part::Running, Part::Failed}) {
        if (!m_table.layout.has(state))
            continue;
        const auto tally = [&](const QString& rows) { return tallyTaken(m_table, state, rows); };
        for (const auto& [name, counted] :
             probe(tally, m_table.layout.expression(state, {}), {}, queues).value_or(Counted()).figures) {
            mergeFigures(figures[name], state == Part::Failed ? QueueStats{.failed = counted.failed}
                                                              : QueueStats{.running = counted.running,
                                                                           .stuck = counted.stuck,
                                                                           .longestOverdue = counted.longestOverdue});
        }
    }
    for (auto& [name, queue] : figures) {
        forgetEmptyBound(queue.ready);
        forgetEmptyBound(queue.running);
        forgetEmptyBound(queue.failed);
        forgetEmptyBound(queue.scheduled);
        forgetEmptyBound(queue.oldestReady);
    }
    return figures;
}

std::optional<QueueFigures> IndexProbe::countWaiting(const WaitingKind& kind, const QStringList& queues)
{
    // Asking in the fetch's order steers the planner to the fetch index.
    QString order = m_table.layout[Part::FetchOrder];
    const auto tally = [&](const QString& rows) { return tallyWaiting(m_table, kind, rows); };
    auto all = order.isEmpty() ? std::nullopt : run(tally(probeRows(kind.where, order, false)), queues);
    if (!all) {
        order.clear();
        all = probe(tally, kind.where, order, queues);
    }
    if (!all)
        return std::nullopt;

    // Jobs due later may have filled the limit. Skipping them costs no more than it costs the workers' own fetch.
    QStringList crowded = all->capped;
    crowded.removeIf([&](const QString& name) { return all->figures[name].scheduled.ifKnown().value_or(0) == 0; });
    const QString dueOnly = say("%1 AND (%2)", kind.where, kind.isDue);
    for (const auto& [name, due] : probe(tally, dueOnly, order, crowded).value_or(Counted()).figures) {
        all->figures[name].ready = due.ready;
        all->figures[name].oldestReady = due.oldestReady;
    }
    if (!order.isEmpty() && !all->capped.isEmpty() && !findOldest(kind, all->capped, all->figures))
        refineAges(kind, all->capped, all->figures);
    return all->figures;
}

bool IndexProbe::findOldest(const WaitingKind& kind, const QStringList& queues, QueueFigures& figures)
{
    const Statement statement{oldestDueStatement(m_table, kind), {arrayParameter(queues)}};
    if (statement.sql.isEmpty() || !isBounded(statement))
        return false;
    const Answer answer = m_connection.readAll({statement}, Planner::IndexesOnly).front();
    for (const DbRow& row : answer.rows) {
        Age& age = figures[row.text("queue")].oldestReady;
        if (const auto found = row.seconds("age"); found && !age.isExact())
            age = {std::max(*found, age.ifKnown().value_or(0s)),
                   row.flag("settled") ? Quality::Exact : Quality::AtLeast};
    }
    return true;
}

/// Where the fetch leads with priority, the oldest job may be far behind the rows that were counted.
void IndexProbe::refineAges(const WaitingKind& kind, const QStringList& queues, QueueFigures& figures)
{
    static const QRegularExpression leadingKey(R"(^(\w+)(?:\s+(ASC|DESC))?\s*,)",
                                               QRegularExpression::CaseInsensitiveOption);
    const QString order = m_table.layout[Part::FetchOrder];
    const auto lead = leadingKey.match(order);
    if (!lead.hasMatch())
        return;
    const bool descending = lead.captured(2).toUpper() == u"DESC";
    SqlPieces pieces = rowPieces(m_table);
    pieces.insert({{"where", kind.where},
                   {"is_due", "(" + kind.isDue + ")"},
                   {"lead", lead.captured(1)},
                   {"direction", descending ? "DESC" : "ASC"},
                   {"beyond", descending ? "<" : ">"},
                   {"order", "ORDER BY " + order}});
    pieces["lanes"] = sqlFile("postgres/lanes", pieces);
    const QString sql = tallyWaiting(m_table, kind, sqlFile("postgres/rows_heads", pieces));
    for (const auto& [name, heads] : run(sql, queues).value_or(Counted()).figures) {
        Age& age = figures[name].oldestReady;
        if (!age.isExact() && heads.oldestReady.ifKnown().value_or(0s) > age.ifKnown().value_or(0s))
            age = Age::atLeast(heads.oldestReady.value());
    }
}

std::optional<IndexProbe::Counted> IndexProbe::probe(const std::function<QString(const QString&)>& tally,
                                                     const QString& where, const QString& order,
                                                     const QStringList& queues)
{
    auto counted = run(tally(probeRows(where, order, false)), queues);
    return counted || !m_table.layout.has(Part::Queue) ? counted
                                                       : run(tally(probeRows(where, order, true)), queues, true);
}

std::optional<IndexProbe::Counted> IndexProbe::run(const QString& sql, const QStringList& queues, bool shared)
{
    const Statement statement{sql, {arrayParameter(queues)}};
    if (queues.isEmpty() || !isBounded(statement))
        return std::nullopt;
    const Answer answer = m_connection.readAll({statement}, Planner::IndexesOnly).front();
    if (answer.error && answer.error->isCancelled())
        return std::nullopt;

    Counted counted;
    qint64 rows = 0;
    for (const DbRow& row : answer.get())
        rows += row.integer("rows");
    const bool allCapped = shared && rows >= sharedLimit();
    for (const QString& name : queues)
        counted.figures[name] =
            figuresFromTally(m_table.layout, nullptr, allCapped ? Quality::AtLeast : Quality::Exact);
    for (const DbRow& row : answer.rows) {
        if (!counted.figures.contains(row.text("queue")))
            continue;
        const bool capped = shared ? allCapped : row.integer("rows") >= m_limit;
        counted.figures[row.text("queue")] =
            figuresFromTally(m_table.layout, &row, capped ? Quality::AtLeast : Quality::Exact);
        if (capped)
            counted.capped << row.text("queue");
    }
    return counted;
}

QString IndexProbe::probeRows(const QString& where, const QString& order, bool shared) const
{
    SqlPieces pieces = rowPieces(m_table);
    pieces.insert({{"where", where},
                   {"order", order.isEmpty() ? QString() : "ORDER BY " + order},
                   {"limit", QString::number(shared ? sharedLimit() : m_limit)}});
    return sqlFile(shared ? "postgres/rows_shared" : "postgres/rows_probe", pieces);
}

bool IndexProbe::isBounded(const Statement& statement)
{
    const QueryPlan plan = planFromRows(m_connection.read(explain(statement), Planner::IndexesOnly));
    return !sortsBeforeLimit(plan) && std::none_of(plan.begin(), plan.end(), [&](const PlanNode& node) {
        // Looking for one queue's jobs among another's backlog is as long as that backlog.
        return m_largePartitions.contains(node.relation) && !node.filter.isEmpty() &&
               (!m_partialIndexes.contains(node.index) || node.filter.contains("qs_queue"));
    });
}

} // namespace qs
