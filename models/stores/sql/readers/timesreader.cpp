#include "models/stores/sql/readers/timesreader.h"

#include "models/figures/format.h"
#include "models/stores/postgres/counting/rowpieces.h"
#include "models/stores/sql/dialect.h"
#include "models/stores/sql/readers/portablerows.h"

namespace qs {

namespace {

constexpr qint64 timedPages = 1500;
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

void TimesReader::prepare(Round& round, const QueueTable& table, const Changes& changes, const PgCounter& counter)
{
    const std::optional<TableSize>& size = counter.size();
    if (!keepsTimes(table.layout) || !size)
        return;
    m_map.include(counter.surveyor().map());
    const bool isCostly = !size->isScannable() && counter.surveyor().placesOnPage();
    m_query.shortestGap = m_roughReadings > 0 ? 0s : size->isSmall() ? 4s : isCostly ? 30s : 15s;
    m_query.offer(
        round, changes, [this, &table, &counter, size = *size] { return query(table, counter, size); },
        [this](Found& found, const Reply& reply) { take(found, reply); });
}

void TimesReader::prepareByIds(Round& round, const QueueTable& table, const Changes& changes, qint64 unfinishedJobs)
{
    constexpr qint64 finishedRows = 50'000;
    if (!keepsTimes(table.layout))
        return;
    m_query.offer(
        round, changes, [this, &table, unfinishedJobs] { return queryByIds(table, finishedRows + unfinishedJobs); },
        [this](Found& found, const Reply& reply) { take(found, reply); });
}

Query<TimesReader::Found> TimesReader::queryByIds(const QueueTable& table, qint64 rows)
{
    const QString beyond = say(table.hasSerialId ? "(SELECT id FROM %1 ORDER BY id DESC LIMIT 1 OFFSET %2)"
                                                 : "(SELECT 1 FROM %1 LIMIT 1 OFFSET %2)",
                               table.reference, rows);
    const QString epoch = epochNowSql(table.dialect);
    SqlPieces sql = portableRowPieces(table);
    sql.insert({{"among", say(table.hasSerialId ? "id > coalesce(%1, -1)" : "%1 IS NULL", beyond)},
                {"window", QString::number(QueueTimes::window.count())},
                {"ratio", QString::number(Histogram::bucketRatio)},
                {"row_limit", QString::number(timesRowLimit)},
                {"epoch", epoch},
                {"added_after", m_addedUntil ? QString::number(*m_addedUntil, 'f', 6)
                                             : say("%1 - %2", epoch, (firstRateSpan + commitAllowance).count())}});
    return {{{{sqlFile("portable/job_times", sql)}, {say("SELECT %1 AS beyond", beyond)}}},
            [this, &table](const Reply& reply) {
                const bool isWhole = reply.rows(1).at(0).isNull("beyond");
                if (!isWhole && !table.hasSerialId)
                    throw SqlError("the table is large, and has no serial id to find its newest jobs by");
                Found found = parse(reply, table, {});
                found.quality = isWhole ? Quality::Exact : Quality::Estimate;
                return found;
            }};
}

std::vector<PagePiece> TimesReader::nextPieces(const TableSize& size, bool isCostly)
{
    for (const auto& [oid, pages] : size.partitionPages) {
        const qint64 before = m_sizes.contains(oid) ? m_sizes[oid] : pages - timedPages / 2;
        m_map.mark(PageMap::New, before - PageMap::zonePages, pages + PageMap::zonePages);
    }
    const bool isFirst = std::exchange(m_sizes, size.partitionPages).empty();
    const qint64 others = (isFirst ? 500 : 100) / (isCostly ? 5 : 1);
    return m_map.plan(size.largestPartitionPages() + PageMap::zonePages, {.recent = timedPages, .cold = others},
                      m_random);
}

Query<TimesReader::Found> TimesReader::query(const QueueTable& table, const PgCounter& counter, const TableSize& size)
{
    const JobColumns& jobs = table.layout.jobs;
    SqlPieces sql = rowPieces(table);
    sql.insert({{"kind", jobs.kind.orElse("NULL")},
                {"due_at", jobs.dueAt.orElse("NULL")},
                {"attempts", jobs.attempts.orElse("0")},
                {"window", QString::number(QueueTimes::window.count())},
                {"ratio", QString::number(Histogram::bucketRatio)},
                {"row_limit", QString::number(timesRowLimit)},
                {"added_after", m_addedUntil ? QString::number(*m_addedUntil, 'f', 6)
                                             : say("(SELECT date_part('epoch', now()) - %1)",
                                                   (firstRateSpan + commitAllowance).count())},
                {"rows", table.name},
                {"piece", "0"},
                {"weight", "1::float8"}});
    std::vector<PagePiece> pieces;
    QStringList parameters;
    if (!size.isScannable()) {
        const std::optional<int> places = counter.surveyor().placesOnPage();
        pieces = nextPieces(size, places.has_value());
        QStringList weights;
        for (const PagePiece& piece : pieces)
            weights << QString::number(piece.weight());
        parameters = pieceParameters(pieces, places);
        sql.insert({{"rows", sqlFile(places ? "postgres/survey_rows_13" : "postgres/survey_rows_14", sql)},
                    {"piece", "qs_piece"},
                    {"weight", say("('{%1}'::float8[])[qs_piece]", weights.join(','))}});
    }
    return {{{{sqlFile("postgres/job_times", sql), parameters}}, pieces.empty() ? Planner::Free : Planner::IndexesOnly},
            [this, &table, pieces](const Reply& reply) { return parse(reply, table, pieces); }};
}

TimesReader::Found TimesReader::parse(const Reply& reply, const QueueTable& table, const std::vector<PagePiece>& pieces)
{
    if (reply.rows().size() >= timesRowLimit)
        throw SqlError("the table has too many kinds of job");
    Found found{.quality = pieces.empty() ? Quality::Exact : Quality::Estimate};
    double allJobs = 0;
    double heaviestPiece = 0;
    for (const DbRow& row : reply.rows()) {
        if (row.text("what") != u"piece") {
            const QString name = table.queueId(row.name("queue")).name;
            const QString kind = row.text("kind").isEmpty() ? name : row.text("kind");
            OfQueue& queue = found.byQueue[name];
            addRow(queue.times.all, row, "jobs", "marked");
            addRow(queue.times.byKind[kind], row, "jobs", "marked");
            if (m_addedUntil && !row.isNull("added"))
                addRow(queue.times.added[kind], row, "added", "added_marked");
            (row.text("what") == u"run" ? queue.failures : queue.retries) += row.number("added_marked").value_or(0);
        } else if (!pieces.empty()) {
            const PagePiece& piece = pieces.at(row.integer("bucket") - 1);
            // The jobs on a sampled page may reach into the stripes beside it.
            const qint64 beside = piece.weight() > 1 ? piece.stripePages : 1;
            m_map.mark(PageMap::New, piece.stripeFirst - beside, piece.stripeFirst + piece.stripePages + beside);
            const double jobs = row.number("jobs").value_or(0);
            allJobs += jobs;
            heaviestPiece = std::max(heaviestPiece, piece.weight() > 1 ? jobs : 0);
        }
    }
    found.isRough = heaviestPiece > allJobs * 0.02;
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
