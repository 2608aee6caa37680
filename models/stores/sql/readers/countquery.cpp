#include "models/stores/sql/readers/countquery.h"

#include "models/figures/format.h"
#include "models/stores/sql/dialect.h"
#include "models/stores/sql/readers/jobcounter.h"

namespace qs {

namespace {

/// Reads the statements of one count back into figures.
struct SqlTally {
    size_t waitingKinds = 0;
    bool hasRunning = false;
    bool hasFailed = false;
    bool hasFinished = false;
    CountScope::Depth depth = CountScope::Everything;
    bool changesWithTime = false;

    /// Hands each queue's row to `take`, and an empty one for the queues that were not met.
    template <typename Take>
    Counted byQueue(const DbRows& rows, bool isCapped, Take take) const
    {
        qint64 jobs = 0;
        for (const DbRow& row : rows)
            jobs += row.integer("jobs");
        const Quality quality = (isCapped && jobs >= CountScope::cappedRows) ? Quality::AtLeast : Quality::Exact;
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
            const Counted part =
                byQueue(reply.rows(kind), depth < CountScope::Everything,
                        [&](QueueStats& queue, const DbRow& row, Quality quality) {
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
            mergeCounted(total, byQueue(reply.rows(next++), depth == CountScope::FirstRows,
                                        [&](QueueStats& queue, const DbRow& row, Quality quality) {
                                            queue.running = {row.integer("jobs"), quality, reply.at};
                                            queue.stuck = {row.integer("stuck"), quality, reply.at};
                                            queue.longestOverdue = row.seconds("longest_overdue").value_or(0s);
                                            total.holdsFor = row.integer("jobs") > 0 ? 0s : total.holdsFor;
                                        }));
        }
        if (hasFailed) {
            mergeCounted(total, byQueue(reply.rows(next++), depth == CountScope::FirstRows,
                                        [&](QueueStats& queue, const DbRow& row, Quality quality) {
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

} // namespace

Query<Counted> portableCountQuery(const QueueTable& table, const CountScope& scope, double since)
{
    const JobColumns& jobs = table.layout.jobs;
    const Dialect dialect = table.dialect;
    const QString now = table.placeholders()["now"];
    const auto ageOf = [&](const QString& time) {
        return time.isEmpty() ? "NULL" : secondsBetweenSql(dialect, time, now);
    };
    QStringList literals;
    for (const QString& name : scope.queues)
        literals << quoteLiteral(dialect, name);
    const QString among = scope.ids ? say("id >= %1 AND id < %2", scope.ids->first, scope.ids->second)
                          : literals.isEmpty()
                              ? "true"
                              : say("(%1 IN (%2) OR %1 IS NULL)", jobs.queue.text, literals.join(", "));
    SqlPieces pieces{{"table", table.reference},
                     {"queue", jobs.queue.orElse("''")},
                     {"in_queues", among},
                     {"queue_limit", QString::number(queueLimit + 1)},
                     {"first_age", ageOf("first_due")},
                     {"elapsed", say("(%1 - %2)", epochNowSql(dialect), QString::number(since, 'f', 6))}};
    const bool hasAges = scope.depth != CountScope::WithoutAges;
    SqlTally tally{.hasRunning = jobs.running && hasAges,
                   .hasFailed = jobs.failed && hasAges,
                   .hasFinished = jobs.finishedLately && scope.depth < CountScope::Everything,
                   .depth = scope.depth};
    Batch batch;
    const auto add = [&](const char* file, const QString& where, bool isCapped, const SqlPieces& more) {
        pieces.insert(more);
        // An index on the state would be read whole for each range of ids.
        pieces["where"] = scope.ids ? say("CASE WHEN %1 THEN 1 END = 1", where) : where;
        pieces["limit"] = isCapped ? say("LIMIT %1", CountScope::cappedRows) : "";
        batch.statements.push_back({sqlFile(file, pieces)});
    };
    for (const WaitingKind& kind : table.layout.waitingKinds()) {
        add(scope.depth >= CountScope::Everything ? "portable/count_depth" : "portable/count_waiting", kind.where, true,
            {{"is_due", kind.isDue},
             {"age", ageOf(kind.dueAt)},
             {"due_at", hasAges ? SqlPart{kind.dueAt}.orElse("NULL") : "NULL"}});
        tally.changesWithTime = tally.changesWithTime || (!scope.ids && dependsOnMoreThanTheRow(kind.where));
        ++tally.waitingKinds;
    }
    const auto addTaken = [&](const QString& where, const QString& stuckAt) {
        add("portable/count_taken", where, scope.depth == CountScope::FirstRows, {{"overdue", ageOf(stuckAt)}});
    };
    if (tally.hasRunning)
        addTaken(jobs.running.orElse({}), jobs.stuckAt.orElse({}));
    if (tally.hasFailed)
        addTaken(jobs.failed.orElse({}), {});
    if (tally.hasFinished)
        addTaken(fillSql(jobs.finishedLately.orElse({}), {{"since", QString::number(since, 'f', 6)}}), {});
    return {batch, tally};
}

} // namespace qs
