#include "models/stores/sql/readers/sqlcounter.h"

#include "models/figures/format.h"
#include "models/stores/sql/dialect.h"

#include <QRegularExpression>

namespace qs {

namespace {

constexpr qint64 cappedRows = 50'000;

enum class CountScope { Everything, FirstRows, DepthOnly };

/// Its states are told apart inside an index that leads with the queue, which is of use only given the queues.
bool needsQueueNames(const JobColumns& jobs)
{
    static const QRegularExpression column(R"(^\w+$)");
    return column.match(jobs.queue.text).hasMatch() && jobs.ready.text != u"true";
}

/// Reads the statements of one count back into figures.
struct SqlTally {
    size_t waitingKinds = 0;
    bool hasRunning = false;
    bool hasFailed = false;
    bool hasFinished = false;
    bool isCapped = false;
    bool changesWithTime = false;

    /// Hands each queue's row to `take`, and an empty one for the queues that were not met.
    template <typename Take>
    Counted byQueue(const DbRows& rows, Take take) const
    {
        qint64 jobs = 0;
        for (const DbRow& row : rows)
            jobs += row.integer("jobs");
        const Quality quality = (isCapped && jobs >= cappedRows) ? Quality::AtLeast : Quality::Exact;
        Counted counted;
        if (quality == Quality::Exact && rows.size() <= queueLimit)
            take(counted.others, DbRow::empty(), quality);
        for (const DbRow& row : rows)
            take(counted.queues[row.name("queue")], row, quality);
        return counted;
    }

    Counted waiting(const Reply& reply) const
    {
        Counted total;
        for (size_t kind = 0; kind < waitingKinds; ++kind) {
            const Counted part = byQueue(reply.rows(kind), [&](QueueStats& queue, const DbRow& row, Quality quality) {
                queue.ready = {row.integer("ready"), quality, reply.at};
                queue.scheduled = {row.integer("jobs") - row.integer("ready"), quality, reply.at};
                if (const auto oldest = row.seconds("oldest_ready"); oldest || row.integer("ready") == 0)
                    queue.oldestReady = {std::max(oldest.value_or(0s), Seconds()), quality, reply.at};
                total.cameDue[row.name("queue")] += row.integer("came_due");
                total.holdsFor = std::min(total.holdsFor, row.seconds("next_due").value_or(Seconds::max()));
            });
            addKind(total, part, kind == 0);
        }
        return total;
    }

    Counted operator()(const Reply& reply) const
    {
        Counted total = waiting(reply);
        size_t next = waitingKinds;
        if (hasRunning) {
            mergeCounted(total, byQueue(reply.rows(next++), [&](QueueStats& queue, const DbRow& row, Quality quality) {
                             queue.running = {row.integer("jobs"), quality, reply.at};
                             queue.stuck = {row.integer("stuck"), quality, reply.at};
                             queue.longestOverdue = row.seconds("longest_overdue").value_or(0s);
                             total.holdsFor = row.integer("jobs") > 0 ? 0s : total.holdsFor;
                         }));
        }
        if (hasFailed) {
            mergeCounted(total, byQueue(reply.rows(next++), [&](QueueStats& queue, const DbRow& row, Quality quality) {
                             queue.failed = {row.integer("jobs"), quality, reply.at};
                         }));
        }
        for (const DbRow& row : hasFinished ? reply.rows(next) : DbRows()) {
            total.queues.try_emplace(row.name("queue"), total.others);
            total.finished[row.name("queue")] = row.integer("jobs");
        }
        total.holdsFor = changesWithTime ? 0s : total.holdsFor;
        return total;
    }
};

Query<Counted> sqlCountQuery(const QueueTable& table, const Reading<QStringList>& names, double since, CountScope scope)
{
    const bool isCapped = scope == CountScope::FirstRows;
    const JobColumns& jobs = table.layout.jobs;
    const Dialect dialect = table.dialect;
    const QString now = sqlOf(dialect).currentTime(table.layout.isUtc, table.layout.timeZone);
    const auto ageOf = [&](const QString& time) {
        return time.isEmpty() ? "NULL" : secondsBetweenSql(dialect, time, now);
    };

    QStringList literals;
    for (const QString& name : names.isKnown() && names->size() <= shownQueueLimit ? names.value() : QStringList())
        literals << quoteLiteral(dialect, name);
    SqlPieces pieces{{"table", table.reference},
                     {"queue", jobs.queue.orElse("''")},
                     {"in_queues", literals.isEmpty()
                                       ? "true"
                                       : say("(%1 IN (%2) OR %1 IS NULL)", jobs.queue.text, literals.join(", "))},
                     {"limit", isCapped ? say("LIMIT %1", cappedRows) : ""},
                     {"queue_limit", QString::number(queueLimit + 1)},
                     {"elapsed", say("(%1 - %2)", epochNowSql(dialect), QString::number(since, 'f', 6))}};

    const bool isDepthOnly = scope == CountScope::DepthOnly;
    SqlTally tally{.hasRunning = jobs.running && !isDepthOnly,
                   .hasFailed = jobs.failed && !isDepthOnly,
                   .hasFinished = jobs.finishedLately && !isDepthOnly,
                   .isCapped = isCapped};
    Batch batch;
    const auto add = [&](const char* file, const QString& where, const SqlPieces& more) {
        pieces.insert(more);
        pieces["where"] = where;
        batch.statements.push_back({sqlFile(file, pieces)});
    };
    for (const WaitingKind& kind : table.layout.waitingKinds()) {
        add(isDepthOnly ? "portable/count_depth" : "portable/count_waiting", kind.where,
            {{"is_due", kind.isDue}, {"age", ageOf(kind.dueAt)}});
        tally.changesWithTime = tally.changesWithTime || dependsOnMoreThanTheRow(kind.where);
        ++tally.waitingKinds;
    }
    if (tally.hasRunning)
        add("portable/count_taken", jobs.running.orElse({}), {{"overdue", ageOf(jobs.stuckAt.orElse({}))}});
    if (tally.hasFailed)
        add("portable/count_taken", jobs.failed.orElse({}), {{"overdue", "NULL"}});
    if (tally.hasFinished)
        add("portable/count_taken",
            fillSql(jobs.finishedLately.orElse({}), {{"since", QString::number(since, 'f', 6)}}),
            {{"overdue", "NULL"}});
    return {batch, tally};
}

} // namespace

void SqlCounter::prepare(Round& round, const CountContext& context)
{
    const QueueTable& table = context.table;
    if (needsQueueNames(table.layout.jobs)) {
        const size_t before = round.requests.size();
        m_names.offer(round, context.changes, [&table] {
            const SqlPieces pieces{{"table", table.reference},
                                   {"queue", table.layout.jobs.queue.text},
                                   {"limit", QString::number(queueLimit + 1)}};
            return Query<QStringList>{{{{sqlFile(dialectName(table.dialect) + "/queue_names", pieces)}}},
                                      [](const Reply& reply) { return reply.answers.front().texts(); }};
        });
        if (round.requests.size() > before)
            return;
    }
    const auto query = [this, &table, now = round.now](CountScope scope) {
        // An old list would hide a new queue, and none only makes the count slower.
        return [this, &table, now, scope](double since) {
            return sqlCountQuery(table, m_names.trueAt() >= now ? m_names.answer() : Reading<QStringList>(), since,
                                 scope);
        };
    };
    m_full.part = timesOut() ? 0.2 : 1;
    m_full.offerCount(round, context.changes, query(CountScope::Everything));
    if (!timesOut())
        return;
    m_capped.offerCount(round, context.changes, query(CountScope::FirstRows));
    m_depth.part = m_depth.failure().isEmpty() ? 1 : 0.1;
    m_depth.offerCount(round, context.changes, query(CountScope::DepthOnly));
}

Counted SqlCounter::figures(Instant now) const
{
    Counted counted = m_full.figures(now);
    if (timesOut()) {
        mergeCounted(counted, m_capped.figures(now));
        mergeCounted(counted, m_depth.figures(now));
    }
    // A queue that has only finished jobs is a queue all the same.
    for (const QString& name :
         m_names.answer().isKnown() && counted.others.ready.isKnown() ? m_names.answer().value() : QStringList())
        counted.queues.try_emplace(name, counted.others);
    return counted;
}

} // namespace qs
