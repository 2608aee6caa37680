#include "models/stores/postgres/tally.h"

#include "models/sample/format.h"

namespace qs {

namespace {

QString dueExpression(const WaitingKind& kind)
{
    if (kind.dueAt.isEmpty())
        return "'-infinity'::timestamptz";
    // A job that workers would take is ready even if its producer's clock ran ahead.
    return say("CASE WHEN %1 IS NULL THEN '-infinity' WHEN %2 THEN least(%1, now()) ELSE %1 END",
               "(" + kind.dueAt + ")::timestamptz", kind.isDue);
}

QString dueOfAnyKind(const Layout& layout)
{
    QString due = "CASE";
    for (const WaitingKind& kind : layout.waitingKinds())
        due += say(" WHEN %1 THEN %2", kind.where, dueExpression(kind));
    return due + " END";
}

QString tally(const QueueTable& table, const QString& rows, const SqlPieces& counted)
{
    SqlPieces pieces = rowPieces(table);
    pieces.insert({{"rows", rows},
                   {"queue_limit", QString::number(queueLimit + 1)},
                   {"stripe", "NULL::int"},
                   {"due", "NULL::timestamptz"},
                   {"running", "false"},
                   {"failed", "false"},
                   {"created_at", "NULL"},
                   {"started_at", "NULL"},
                   {"finished_at", "NULL"},
                   {"stuck_at", "NULL"},
                   {"expires_at", "NULL"}});
    pieces.insert(counted);
    return sqlFile("postgres/tally", pieces);
}

QueueActivity activityFromTally(const DbRow& row)
{
    return {.sinceLastStart = row.seconds("since_last_start"),
            .runTime = row.seconds("run_time"),
            .earlierRunTime = row.seconds("earlier_run_time"),
            .earlierArrivalRate = row.number("earlier_arrival_rate"),
            .finishedLastMinute = row.integer("finished_last_minute"),
            .failedLastMinute = row.integer("failed_last_minute"),
            .earlierFailuresPerMinute = row.number("earlier_failures_per_minute").value_or(0)};
}

template <typename T>
void keepBetter(Reading<T>& into, const Reading<T>& other)
{
    if (!other.isKnown())
        return;
    if (!into.isKnown()) {
        into = other;
        return;
    }
    const bool otherIsNewer = other.readAt() >= into.readAt();
    const Reading<T>& newer = otherIsNewer ? other : into;
    const Reading<T>& older = otherIsNewer ? into : other;
    const bool together = newer.readAt() - older.readAt() < 3s;
    const auto disproves = [](const Reading<T>& bound, const Reading<T>& figure) {
        return bound.quality() == Quality::AtLeast && bound.value() > figure.value();
    };
    // A fresh estimate says more than a count from long ago.
    const bool outdated = newer.quality() == Quality::Estimate && newer.readAt() - older.readAt() > 10s;
    const bool keepOlder = (older.quality() < newer.quality() && !outdated &&
                            (!disproves(newer, older) || (together && older.isExact()))) ||
                           (together && !newer.isExact() && disproves(older, newer));
    into = Reading<T>(keepOlder ? older : newer);
}

} // namespace

SqlPieces rowPieces(const QueueTable& table)
{
    const Layout& layout = table.layout;
    const QString queue = layout.expression(Part::Queue, "''");
    return {{"table", table.name},
            {"schema", table.schema},
            {"alias", quoteIdentifier(table.bareName)},
            {"queue", queue},
            {"in_queue", layout.has(Part::Queue) ? queue + "::text = qs_queue" : "true"},
            {"ready", readyCondition(layout)},
            {"due", dueOfAnyKind(layout)},
            {"running", layout.expression(Part::Running, "false")},
            {"failed", layout.expression(Part::Failed, "false")},
            {"started_at", layout.expression(Part::StartedAt, "NULL")},
            {"finished_at", layout.expression(Part::FinishedAt, "NULL")},
            {"group", layout.expression(Part::Group, "NULL")},
            {"subgroup", layout.expression(Part::Subgroup, "NULL")},
            {"error", layout.expression(Part::Error, "NULL")}};
}

QString readyCondition(const Layout& layout)
{
    QStringList kinds;
    for (const WaitingKind& kind : layout.waitingKinds())
        kinds << say("(%1) AND (%2)", kind.where, kind.isDue);
    return "(" + kinds.join(" OR ") + ")";
}

QString tallyEverything(const QueueTable& table, const QString& rows, const QString& stripe)
{
    const Layout& layout = table.layout;

    return tally(table, rows,
                 {{"stripe", stripe},
                  {"due", dueOfAnyKind(layout)},
                  {"running", layout.expression(Part::Running, "false")},
                  {"failed", layout.expression(Part::Failed, "false")},
                  {"created_at", layout.expression(Part::CreatedAt, "NULL")},
                  {"started_at", layout.expression(Part::StartedAt, "NULL")},
                  {"finished_at", layout.expression(Part::FinishedAt, "NULL")},
                  {"stuck_at", layout.expression(Part::StuckAt, "NULL")},
                  {"expires_at", layout.expression(Part::ExpiresAt, "NULL")}});
}

QString tallyWaiting(const QueueTable& table, const WaitingKind& kind, const QString& rows)
{
    return tally(table, rows, {{"due", dueExpression(kind)}});
}

QString tallyTaken(const QueueTable& table, Part state, const QString& rows)
{
    if (state == Part::Failed)
        return tally(table, rows, {{"failed", "true"}});
    return tally(table, rows, {{"running", "true"}, {"stuck_at", table.layout.expression(Part::StuckAt, "NULL")}});
}

QueueStats figuresFromTally(const Layout& layout, const DbRow* row, Quality quality, Instant at)
{
    const auto count = [&](const char* column) { return Count(row ? row->integer(column) : 0, quality, at); };
    const auto rate = [&](const char* column) {
        return Rate(row ? row->number(column).value_or(0) : 0, Quality::Estimate, at);
    };

    QueueStats queue{.ready = count("ready"), .scheduled = count("scheduled")};
    if (layout.has(Part::Running))
        queue.running = count("running");
    if (layout.has(Part::Failed))
        queue.failed = count("failed");
    if (queue.ready.value() == 0)
        queue.oldestReady = {0s, quality, at};
    else if (const auto oldest = row->seconds("oldest_ready"))
        queue.oldestReady = {*oldest, quality, at};
    queue.stuck = count("stuck");
    queue.expiring = count("expiring");
    if (row) {
        queue.longestOverdue = row->seconds("longest_overdue").value_or(0s);
        queue.firstExpiry = row->seconds("first_expiry").value_or(0s);
    }
    // Timestamps give rates only where finished jobs stay in the table.
    if (layout.has(Part::CreatedAt) && layout.has(Part::StartedAt)) {
        queue.jobsIn = rate("arrival_rate");
        queue.jobsOut = rate("start_rate");
        queue.activity = {row ? activityFromTally(*row) : QueueActivity(), quality, at};
    }
    return queue;
}

void mergeFigures(QueueStats& into, const QueueStats& other)
{
    keepBetter(into.ready, other.ready);
    keepBetter(into.scheduled, other.scheduled);
    keepBetter(into.running, other.running);
    keepBetter(into.failed, other.failed);
    keepBetter(into.oldestReady, other.oldestReady);
    keepBetter(into.jobsIn, other.jobsIn);
    keepBetter(into.jobsOut, other.jobsOut);
    keepBetter(into.stuck, other.stuck);
    keepBetter(into.expiring, other.expiring);
    if (other.stuck.ifKnown().value_or(0) > 0)
        into.longestOverdue = std::max(into.longestOverdue, other.longestOverdue);
    if (other.expiring.ifKnown().value_or(0) > 0 && into.expiring.readAt() == other.expiring.readAt())
        into.firstExpiry = other.firstExpiry;
    if (other.activity.isKnown())
        into.activity = other.activity;
}

void explainUnknowns(QueueStats& queue, const Layout& layout, const QString& why)
{
    const bool undated = queue.ready.isExact() || !layout.has(Part::DueAt);
    for (Count* count : {&queue.ready, &queue.scheduled, &queue.running, &queue.failed}) {
        if (!count->isKnown())
            *count = Count::unavailable(why);
    }
    if (!queue.oldestReady.isKnown())
        queue.oldestReady = Age::unavailable(undated ? "its rows do not say when they came due" : why);
    if (!layout.has(Part::Running))
        queue.running = Count::notApplicable("the table does not mark running jobs");
    if (!layout.has(Part::Failed))
        queue.failed = Count::notApplicable("the table does not keep failed jobs");
}

} // namespace qs
