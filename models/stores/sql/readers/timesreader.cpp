#include "models/stores/sql/readers/timesreader.h"

#include "models/figures/format.h"
#include "models/stores/sql/dialect.h"
#include "models/stores/sql/readers/portablerows.h"

namespace qs {

namespace {

constexpr size_t timesRowLimit = 200'000;
/// What the first reading's rates cover.
constexpr Seconds firstRateSpan = 1min;
constexpr Seconds commitAllowance = 2s;

bool keepsTimes(const Layout& layout)
{
    return layout.datesJobs() && layout.jobs.dueAt;
}

void addRow(JobTimes& times, const DbRow& row, const char* jobsColumn, const char* markedColumn)
{
    const double jobs = row.number(jobsColumn).value_or(0);
    const bool isRun = row.text("what") == u"run";
    if (!row.isNull("bucket"))
        (isRun ? times.run : times.wait).add(row.smallInteger("bucket"), jobs);
    if (isRun) {
        times.ended += jobs;
        times.failed += row.number(markedColumn).value_or(0);
    }
}

} // namespace

void TimesReader::prepare(Round& round, const QueueTable& table, const Changes& changes, Seconds gap,
                          std::function<Query<Found>()> make)
{
    if (!keepsTimes(table.layout))
        return;
    m_query.shortestGap = m_roughReadings > 0 ? 0s : gap;
    m_query.offer(round, changes, std::move(make), [this](Found& found, const Reply& reply) { take(found, reply); });
}

SqlPieces TimesReader::pieces(const QString& epochNow) const
{
    return {{"window", QString::number(QueueTimes::window.count())},
            {"ratio", QString::number(Histogram::bucketRatio)},
            {"row_limit", QString::number(timesRowLimit)},
            {"epoch", epochNow},
            {"added_after", m_addedUntil
                                ? QString::number(*m_addedUntil, 'f', 6)
                                : say("(SELECT %1 - %2)", epochNow, (firstRateSpan + commitAllowance).count())}};
}

void TimesReader::prepareByIds(Round& round, const QueueTable& table, const Changes& changes, qint64 unfinishedJobs)
{
    constexpr qint64 finishedRows = 50'000;
    prepare(round, table, changes, 4s,
            [this, &table, unfinishedJobs] { return queryByIds(table, finishedRows + unfinishedJobs); });
}

Query<TimesReader::Found> TimesReader::queryByIds(const QueueTable& table, qint64 rows)
{
    const QString beyond = say(table.hasSerialId ? "(SELECT id FROM %1 ORDER BY id DESC LIMIT 1 OFFSET %2)"
                                                 : "(SELECT 1 FROM %1 LIMIT 1 OFFSET %2)",
                               table.reference, rows);
    SqlPieces sql = portableRowPieces(table);
    sql.insert(pieces(epochNowSql(table.dialect)));
    sql["among"] = say(table.hasSerialId ? "id > coalesce(%1, -1)" : "%1 IS NULL", beyond);
    return {{{{sqlFile("portable/job_times", sql)}, {say("SELECT %1 AS beyond", beyond)}}},
            [this, &table](const Reply& reply) {
                const bool isWhole = reply.rows(1).at(0).isNull("beyond");
                if (!isWhole && !table.hasSerialId)
                    throw SqlError("the table is large, and has no serial id to find its newest jobs by");
                Found found = parse(reply, table);
                found.quality = isWhole ? Quality::Exact : Quality::Estimate;
                return found;
            }};
}

TimesReader::Found TimesReader::parse(const Reply& reply, const QueueTable& table) const
{
    if (reply.rows().size() >= timesRowLimit)
        throw SqlError("the table has too many kinds of job");
    Found found;
    for (const DbRow& row : reply.rows()) {
        if (row.text("what") == u"piece")
            continue;
        const QString name = table.queueId(row.name("queue")).name;
        const QString kind = row.text("kind").isEmpty() ? name : row.text("kind");
        OfQueue& queue = found.byQueue[name];
        addRow(queue.times.all, row, "jobs", "marked");
        addRow(queue.times.byKind[kind], row, "jobs", "marked");
        if (m_addedUntil && !row.isNull("added"))
            addRow(queue.times.added[kind], row, "added", "added_marked");
        (row.text("what") == u"run" ? queue.failures : queue.retries) += row.number("added_marked").value_or(0);
    }
    return found;
}

void TimesReader::take(Found& found, const Reply& reply)
{
    // Jobs leave the window while nothing is written.
    if (!found.byQueue.empty())
        m_query.expireAt(reply.at + 20s);
    if (found.isRough && ++m_roughReadings <= 2)
        return m_query.hurry();
    m_roughReadings = 0;
    const double until = reply.serverTime - commitAllowance.count();
    found.addedSpan =
        m_addedUntil ? std::clamp<Seconds>(Seconds(until - *m_addedUntil), 100ms, QueueTimes::window) : firstRateSpan;
    m_addedUntil = until;
    m_found = {std::exchange(found, {}), Quality::Exact, reply.at};
}

void TimesReader::complete(const QueueTable& table, QueueStats& queue, Instant now) const
{
    if (!keepsTimes(table.layout)) {
        queue.times = Reading<QueueTimes>::notApplicable(
            "this system does not keep when its finished jobs started, so only the oldest job's wait is known");
        queue.failures = queue.retries = Rate::notApplicable(queue.times.reason());
        return;
    }
    const Instant at = m_found.isKnown() && m_found->byQueue.empty() ? m_query.trueAt() : m_found.readAt();
    if (!m_found.isKnown() || !m_query.answer().isKnown() || now - at > oldestUsefulFigure) {
        queue.times = Reading<QueueTimes>::unavailable(m_query.answer().isKnown() ? "they have not been read lately"
                                                                                  : m_query.answer().reason());
        queue.failures = queue.retries = Rate::unavailable(queue.times.reason());
        return;
    }
    const auto entry = m_found->byQueue.find(queue.id.name);
    const OfQueue own = entry == m_found->byQueue.end() ? OfQueue() : entry->second;
    const auto rateOf = [&](const SqlPart& column, double jobs) {
        return column ? Rate(jobs / m_found->addedSpan.count(), m_found->quality, at)
                      : Rate::notApplicable("the table does not record it");
    };
    queue.times = {own.times, m_found->quality, at};
    queue.failures = rateOf(table.layout.jobs.failed ? table.layout.jobs.finishedAt : SqlPart(), own.failures);
    queue.retries = rateOf(table.layout.jobs.attempts, own.retries);
}

} // namespace qs
