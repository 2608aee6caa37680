#include "models/stores/postgres/counting/tally.h"

#include "models/figures/format.h"
#include "models/stores/postgres/counting/rowpieces.h"
#include "models/stores/sql/readers/jobcounter.h"

namespace qs {

namespace {

QueueActivity activityFromTally(const DbRow& row)
{
    return {.sinceLastStart = row.seconds("since_last_start"),
            .runTime = row.seconds("run_time"),
            .earlierRunTime = row.seconds("earlier_run_time"),
            .earlierArrivalRate = row.number("earlier_arrival_rate"),
            .finishedLastMinute = row.integer("finished_last_minute"),
            .failedLastMinute = row.integer("failed_last_minute"),
            .earlierFailuresPerMinute = row.number("earlier_failures_per_minute").value_or(0),
            .usualStartGap = row.seconds("usual_start_gap")};
}

QueueStats figuresFromTally(const Layout& layout, const DbRow& row, Instant at)
{
    const auto count = [&](const char* column) { return Count(row.integer(column), Quality::Exact, at); };
    QueueStats queue{.ready = count("ready"),
                     .scheduled = count("scheduled"),
                     .running = count("running"),
                     .failed = count("failed"),
                     .stuck = count("stuck"),
                     .longestOverdue = row.seconds("longest_overdue").value_or(0s),
                     .expiring = count("expiring"),
                     .firstExpiry = row.seconds("first_expiry").value_or(0s)};
    if (const auto oldest = row.seconds("oldest_ready"); oldest || row.integer("ready") == 0)
        queue.oldestReady = {oldest.value_or(0s), Quality::Exact, at};
    if (layout.datesJobs()) {
        queue.jobsIn = {row.number("arrived").value_or(0) / 10, Quality::Estimate, at};
        queue.jobsOut = {row.number("started").value_or(0) / 10, Quality::Estimate, at};
        queue.activity = {activityFromTally(row), Quality::Exact, at};
    }
    return queue;
}

/// How soon a queue's figures change even if none of its rows does.
Seconds timeUntilChange(const Layout& layout, const DbRow& row)
{
    const JobColumns& jobs = layout.jobs;
    const QString states = waitingCondition(layout) + jobs.running.text + jobs.failed.text;
    const bool hasMovableRows =
        states.contains("select", Qt::CaseInsensitive) || row.integer("jobs") > row.integer("ready");
    if ((hasMovableRows && dependsOnMoreThanTheRow(states)) ||
        (row.integer("running") > 0 && dependsOnMoreThanTheRow(jobs.stuckAt.text)) ||
        row.integer("arrived") + row.integer("started") + row.integer("finished_last_minute") > 0)
        return 0s;
    const Seconds never = Seconds::max();
    const Seconds untilExpiring = row.seconds("first_expiry").value_or(never) - 1h;
    return std::min({row.seconds("next_due").value_or(never), row.seconds("next_stuck").value_or(never),
                     untilExpiring > 0s ? untilExpiring : 10s});
}

} // namespace

SqlPieces tallyPieces(const QueueTable& table, double since, bool withActivity)
{
    const JobColumns& jobs = table.layout.jobs;
    SqlPieces pieces = rowPieces(table);
    QStringList columns{pieces["due"] + " AS due", pieces["running"] + " AS running", pieces["failed"] + " AS failed"};
    QStringList figures{sqlFile("postgres/figures_waiting", {{"since", timestampAt(since)}}),
                        "count(*) FILTER (WHERE running) AS running, count(*) FILTER (WHERE failed) AS failed"};
    const auto addTime = [&](const SqlPart& time, const char* name) {
        columns << say("%1::timestamptz AS %2", time.orElse("NULL"), name);
    };
    if (jobs.running && jobs.stuckAt) {
        columns << say("CASE WHEN %1 THEN %2::timestamptz END AS stuck_at", pieces["running"], jobs.stuckAt.orElse({}));
        figures << sqlFile("postgres/figures_stuck");
    }
    if (jobs.expiresAt) {
        addTime(jobs.expiresAt, "expires_at");
        figures << sqlFile("postgres/figures_expiring");
    }
    if (table.layout.datesJobs()) {
        addTime(jobs.createdAt, "created_at");
        addTime(jobs.startedAt, "started_at");
        figures << sqlFile("postgres/figures_flow");
    }
    if (table.layout.datesJobs() && withActivity) {
        addTime(jobs.finishedAt, "finished_at");
        figures << sqlFile("postgres/figures_activity", {{"waited", sqlFile("postgres/started_after_waiting")}});
    }
    pieces.insert({{"columns", columns.join(", ")}, {"figures", figures.join(",\n")}});
    return pieces;
}

Query<Counted> tallyQuery(const QueueTable& table, qint64 mostPages, double since, std::optional<TableSize>& size)
{
    SqlPieces pieces = tallyPieces(table, since, true);
    const std::vector<RelationId> partitions = table.partitionIds();
    pieces.insert(
        {{"queue_limit", QString::number(queueLimit + 1)},
         {"most_bytes", say("%1 * current_setting('block_size')::bigint", mostPages)},
         {"bytes", partitions.size() == 1 ? say("pg_relation_size(%1)", partitions.front())
                                          : say("coalesce(sum(pg_relation_size(p)), 0) FROM unnest('%1'::oid[]) p",
                                                oidArray(partitions))}});
    // The size is read afterwards, so that a table which grew past the limit in between is not taken for empty.
    const Batch batch{{{sqlFile("postgres/tally", pieces)}, TableSize::statement(table)}};
    const auto parse = [layout = table.layout, mostPages, &size](const Reply& reply) {
        size = TableSize::fromRows(reply.rows(1));
        Counted counted;
        if (size->pages > mostPages && reply.rows().empty())
            return counted;
        if (reply.rows().size() <= queueLimit)
            counted.others = figuresFromTally(layout, DbRow::empty(), reply.at);
        for (const DbRow& row : reply.rows()) {
            counted.queues[row.name("queue")] = figuresFromTally(layout, row, reply.at);
            counted.cameDue[row.name("queue")] = row.integer("came_due");
            counted.holdsFor = std::min(counted.holdsFor, timeUntilChange(layout, row));
        }
        return counted;
    };
    return {batch, parse};
}

Query<Counted> recentActivityQuery(const QueueTable& table, const QStringList& farBehind, Seconds since)
{
    SqlPieces pieces = tallyPieces(table, 0, true);
    pieces.insert(
        {{"created_at", table.layout.jobs.createdAt.orElse({})}, {"queue_limit", QString::number(queueLimit)}});
    const Statement statement{sqlFile("postgres/recent_activity", pieces),
                              {arrayParameter(farBehind), QString::number(since.count(), 'f', 0)}};
    return {{{statement}}, [](const Reply& reply) {
                Counted counted{.holdsFor = 0s};
                if (reply.rows().size() < queueLimit)
                    counted.others.activity = {activityFromTally(DbRow::empty()), Quality::Exact, reply.at};
                for (const DbRow& row : reply.rows())
                    counted.queues[row.name("queue")].activity = {activityFromTally(row), Quality::Exact, reply.at};
                return counted;
            }};
}

} // namespace qs
