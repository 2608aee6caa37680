#include "models/stores/postgres/counting/timedpages.h"

#include "models/figures/format.h"
#include "models/stores/postgres/counting/rowpieces.h"

namespace qs {

constexpr qint64 timedPages = 1500;
/// PostgreSQL 13 reads a buffer for each place on a page, which is too much for a calm source.
constexpr PageMap::Allowance frugalPages{.recent = 32, .cold = 4};

void TimedPages::prepare(Round& round, TimesReader& times, const QueueTable& table, const Changes& changes,
                         const PgCounter& counter)
{
    const std::optional<TableSize>& size = counter.size();
    if (!size)
        return;
    m_map.include(counter.surveyor().map());
    const bool isCostly = !size->isScannable() && counter.surveyor().placesOnPage();
    m_isFrugal = isCostly && round.share < 0.03;
    times.prepare(round, table, changes,
                  size->isSmall() ? 4s
                  : isCostly      ? 30s
                                  : 15s,
                  [this, &times, &table, &counter, size = *size] { return query(times, table, counter, size); });
}

std::vector<PagePiece> TimedPages::nextPieces(const TableSize& size, bool isCostly)
{
    for (const auto& [oid, pages] : size.partitionPages) {
        const qint64 before = m_sizes.contains(oid) ? m_sizes[oid] : pages - timedPages / 2;
        m_map.mark(PageMap::New, before - PageMap::zonePages, pages + PageMap::zonePages);
        // However few are read, the newest are among them.
        if (m_isFrugal)
            m_map.mark(PageMap::Running, pages - PageMap::zonePages, pages);
    }
    const bool isFirst = std::exchange(m_sizes, size.partitionPages).empty();
    const qint64 others = (isFirst ? 500 : 100) / (isCostly ? 5 : 1);
    return m_map.plan(size.largestPartitionPages() + PageMap::zonePages,
                      m_isFrugal ? frugalPages : PageMap::Allowance{.recent = timedPages, .cold = others}, m_random);
}

Query<TimesReader::Found> TimedPages::query(const TimesReader& times, const QueueTable& table, const PgCounter& counter,
                                            const TableSize& size)
{
    const JobColumns& jobs = table.layout.jobs;
    SqlPieces sql = rowPieces(table);
    sql.insert(times.pieces("date_part('epoch', now())"));
    sql.insert({{"kind", jobs.kind.orElse("NULL")},
                {"due_at", jobs.dueAt.orElse("NULL")},
                {"attempts", jobs.attempts.orElse("0")},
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
            [this, &times, &table, pieces](const Reply& reply) {
                TimesReader::Found found = times.parse(reply, table);
                if (!pieces.empty())
                    noteSample(found, reply.rows(), pieces);
                return found;
            }};
}

void TimedPages::noteSample(TimesReader::Found& found, const DbRows& rows, const std::vector<PagePiece>& pieces)
{
    double allJobs = 0;
    double heaviestPiece = 0;
    for (const DbRow& row : rows) {
        if (row.text("what") != u"piece")
            continue;
        const PagePiece& piece = pieces.at(row.integer("bucket") - 1);
        // The jobs on a sampled page may reach into the stripes beside it.
        const qint64 beside = piece.weight() > 1 ? piece.stripePages : 1;
        m_map.mark(PageMap::New, piece.stripeFirst - beside, piece.stripeFirst + piece.stripePages + beside);
        const double jobs = row.number("jobs").value_or(0);
        allJobs += jobs;
        heaviestPiece = std::max(heaviestPiece, piece.weight() > 1 ? jobs : 0);
    }
    found.quality = Quality::Estimate;
    for (auto& entry : found.byQueue)
        entry.second.times.isScaledUp = heaviestPiece > 0;
    found.isRough = heaviestPiece > allJobs * (m_isFrugal ? 0.25 : 0.02);
}

} // namespace qs
