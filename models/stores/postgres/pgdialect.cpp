#include "models/stores/postgres/pgdialect.h"

#include "models/figures/format.h"
#include "models/stores/postgres/counting/rowpieces.h"
#include "models/stores/postgres/pgcatalog.h"
#include "models/stores/postgres/pgsearch.h"
#include "models/stores/sql/readers/attemptreader.h"

namespace qs {

namespace {

QString attemptsSql(const QueueTable& table, const std::vector<StateFilter>& states, bool isScannable, qint64 limit)
{
    const JobColumns& jobs = table.layout.jobs;
    SqlPieces pieces = rowPieces(table);
    const QString attempts = jobs.attempts.orElse("0");
    pieces.insert({{"kind", jobs.kind.orElse("NULL")},
                   {"attempts", attempts},
                   {"retrying", jobs.retrying.orElse(say("(%1 > 0)", attempts))},
                   {"unended", jobs.unended.orElse("NULL")},
                   {"unclaimable", jobs.unclaimable.orElse("NULL")},
                   {"created_at", jobs.createdAt.orElse("NULL")},
                   {"stuck_at", jobs.stuckAt.orElse("NULL")},
                   {"worker", jobs.worker.orElse("NULL")},
                   {"worker_is_gone", jobs.workerIsGone.orElse("false")},
                   {"stuck_advice", jobs.stuckAdvice.orElse("NULL")},
                   {"limit", QString::number(limit)}});
    QStringList parts;
    for (const StateFilter& state : states) {
        const bool isRunning = state.state == StateFilter::Running;
        const QString named = isRunning ? "true" : say("(%1 > 0 OR %2 IS NOT NULL)", attempts, pieces["unclaimable"]);
        // On a large table the limit must bound the rows that are read, not those that match.
        pieces.insert({{"is_running", isRunning ? "true" : "false"},
                       {"where", state.kind.where},
                       {"named", named},
                       {"only_named", isScannable ? "AND " + named : ""}});
        parts << '(' + sqlFile("postgres/attempt_rows", pieces) + ')';
    }
    return sqlFile("postgres/attempts",
                   {{"states", parts.join(" UNION ALL ")}, {"row_limit", QString::number(mostNamedJobs)}});
}

QString unaccountedRowsSql(const Layout& layout)
{
    const JobColumns& jobs = layout.jobs;
    QStringList states;
    for (const SqlPart& state : {jobs.ready, jobs.running, jobs.failed, jobs.finished})
        states << state.orElse("false");
    for (const WaitingKind& kind : layout.alsoWaiting)
        states << SqlPart{kind.where}.orElse("false");
    return sqlFile("postgres/unaccounted_rows",
                   {{"queue", jobs.queue.orElse("''")},
                    {"since", (jobs.createdAt ? jobs.createdAt : jobs.dueAt).orElse("{now}")},
                    {"known", states.join(" OR ")}});
}

QString postgresTime(bool hasNoZone, const QString& zone)
{
    return hasNoZone ? say("(now() AT TIME ZONE %1)", quoteLiteral(zone.isEmpty() ? "UTC" : zone)) : "now()";
}

} // namespace

const SqlDialect& postgresDialect()
{
    static const SqlDialect dialect{
        .identifier = quoteIdentifier,
        .literal = quoteLiteral,
        .currentTime = postgresTime,
        .secondsBetween = "extract(epoch FROM %2 - %1)",
        // Before 17, subtracting an infinite time is an error.
        .secondsSince = "(date_part('epoch', now()) - date_part('epoch', CAST(%1 AS timestamptz)))",
        .likeInAnyCase = "%1 ILIKE %2 ESCAPE '!'",
        .wholeRow = "to_jsonb(%1)",
        .hasSchemasAndZones = true,
        .catalog = postgresCatalogQuery,
        .inQueue = [](const QueueTable& table, const QString& queue) { return table.inQueue(queue); },
        .attempts = attemptsSql,
        .unaccountedRows = unaccountedRowsSql,
        .forbidScans = "postgres/no_table_scans",
        .cursors = postgresCursors,
        .isCheapToRead = isCheapOnPostgres,
        .rowDigest = "hashtextextended(ROW(%1)::text, 0)",
        .readsLiterals = false,
        .keepIds = "OVERRIDING SYSTEM VALUE ",
        .runsScripts = true,
        .dryRun = "EXPLAIN ",
    };
    return dialect;
}

} // namespace qs
