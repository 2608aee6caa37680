#include "models/stores/postgres/health/arrivalreader.h"

#include "models/stores/sql/recurring/pagesample.h"

namespace qs {

namespace {

constexpr int arrivalPages = 1000;

QueueArrivals queueArrivalsOf(const DbRow& row, const QueueTable& table, Instant at)
{
    constexpr Seconds step = ArrivalProfile::step;
    const double share = row.number("percent").value_or(100) / 100;
    const Seconds oldest = row.seconds("oldest").value_or(0s);
    // The oldest step is left out, since pruning has cut into it.
    const auto steps = static_cast<qsizetype>(std::clamp<Seconds>(oldest, 0s, ArrivalProfile::span) / step);
    QueueArrivals queue{.queue = table.queueId(row.text("queue")).name,
                        .profile = {at - step * static_cast<double>(steps), QList<float>(steps, 0),
                                    share < 1 ? oldest / std::max(row.number("pages").value_or(1), 1.0) : 0s},
                        .silentFor = row.seconds("silent").value_or(0s),
                        .isSilenceExact = share >= 1 || row.flag("is_last_found")};
    for (const QString& pair : row.text("steps").split(',', Qt::SkipEmptyParts)) {
        if (const qsizetype back = pair.section(':', 0, 0).toLongLong(); back >= 0 && back < steps)
            queue.profile.jobs[steps - 1 - back] = static_cast<float>(pair.section(':', 1).toDouble() / share);
    }
    return queue;
}

SqlPieces arrivalPieces(const QueueTable& table)
{
    const JobColumns& jobs = table.layout.jobs;
    const SqlPart& other = table.layout.status.allJobs;
    const QString reference = other ? table.schema + '.' + quoteIdentifier(other.text) : table.reference;
    const QString oid = quoteLiteral(reference) + "::regclass";
    SqlPieces pieces =
        pageSamplePieces(other ? "ARRAY[" + oid + ']' : quoteLiteral(oidArray(table.partitionIds())), arrivalPages);
    pieces.insert({{"table", reference},
                   {"pages", QString::number(arrivalPages)},
                   {"oid", oid},
                   {"id", other || table.columns.contains("id") ? "id" : "NULL::int"},
                   {"queue", jobs.queue.orElse("''")},
                   {"created_at", (other ? jobs.dueAt : jobs.createdAt).orElse("NULL::timestamptz")},
                   {"failed", other ? "finished_at IS NULL" : jobs.failed.orElse("false")}});
    return pieces;
}

Query<TableArrivals> arrivalQuery(const QueueTable& table)
{
    const SqlPieces pieces = arrivalPieces(table);
    const auto parse = [table, sql = sqlFile("evidence/arrivals", pieces)](const Reply& reply) {
        TableArrivals arrivals{.sql = sql};
        for (const DbRow& row : reply.rows())
            arrivals.queues.push_back(queueArrivalsOf(row, table, reply.at));
        return arrivals;
    };
    return {{{{sqlFile("postgres/arrivals", pieces)}}}, parse};
}

} // namespace

bool ArrivalReader::canRead(const QueueTable& table)
{
    return !table.isSide() && (table.layout.datesJobs() || table.layout.status.allJobs);
}

void ArrivalReader::prepare(Round& round, const QueueTable& table, const Changes& changes)
{
    m_query.shortestGap = m_query.failure().isEmpty() ? 5min : 1min;
    if (canRead(table))
        m_query.offer(round, {.commits = changes.commits}, [&table] { return arrivalQuery(table); });
}

} // namespace qs
