#include "models/stores/postgres/counting/surveyquery.h"

#include "models/figures/format.h"
#include "models/stores/postgres/counting/rowpieces.h"
#include "models/stores/postgres/counting/tally.h"

namespace qs {

namespace {

constexpr size_t surveyRowLimit = 100'000;

/// What one queue has in the pieces.
struct QueueInPieces {
    /// By figure, and then by piece.
    std::map<QByteArray, std::map<size_t, qint64>> rows;
    std::optional<Seconds> oldestReady;
    Seconds longestOverdue = Seconds::min();
    Seconds firstExpiry = Seconds::max();

    void add(const DbRow& row, size_t piece)
    {
        for (const char* figure : {"ready", "scheduled", "running", "failed", "stuck", "expiring", "arrived", "started",
                                   "came_due", "taken"}) {
            if (const qint64 jobs = row.integer(figure); jobs > 0)
                rows[figure][piece] += jobs;
        }
        oldestReady = std::max(oldestReady, row.seconds("oldest_ready"));
        longestOverdue = std::max(longestOverdue, row.seconds("longest_overdue").value_or(0s));
        firstExpiry = std::min(firstExpiry, row.seconds("first_expiry").value_or(Seconds::max()));
    }

    PageEstimate estimate(const Survey& survey, const char* figure)
    {
        if (!survey.pieces.empty())
            return estimateFromPieces(survey.pieces, rows[figure]);
        PageEstimate sum;
        for (const auto& entry : rows[figure])
            sum.seen += entry.second;
        sum.total = static_cast<double>(sum.seen);
        return sum;
    }
};

QueueStats figuresFromPieces(const Survey& survey, const Layout& layout, QueueInPieces& found, Instant at)
{
    const bool isWhole = survey.pieces.empty();
    const auto estimate = [&](const char* figure) { return found.estimate(survey, figure); };
    const auto count = [&](const char* figure) {
        const PageEstimate rows = estimate(figure);
        if (isWhole)
            return Count(rows.seen, Quality::Exact, at);
        if (survey.coversTable && rows.seen > 0 && rows.margin <= rows.total / 2)
            return Count(std::llround(rows.total), Quality::Estimate, at).withMargin(std::ceil(rows.margin));
        return rows.seen > 0 ? Count(rows.seen, Quality::AtLeast, at) : Count();
    };
    const auto rate = [&](const char* figure) {
        const PageEstimate rows = estimate(figure);
        // A few sampled rows can be off several times over.
        const bool isRough = rows.seen < 30 && rows.total > static_cast<double>(rows.seen);
        if (isWhole || (survey.holdsAllNew && !isRough))
            return Rate(rows.total / 10, Quality::Estimate, at);
        return Rate(std::max(static_cast<double>(rows.seen), rows.total - rows.margin) / 10, Quality::AtLeast, at);
    };

    QueueStats queue{.running = count("running"),
                     .stuck = count("stuck"),
                     .longestOverdue = std::max<Seconds>(found.longestOverdue, 0s)};
    if (!isWhole && survey.holdsAllRunning) {
        queue.running = {std::llround(estimate("running").total), Quality::Estimate, at};
        if (survey.holdsAllStuck)
            queue.stuck = {std::llround(estimate("stuck").total), Quality::Estimate, at};
    }
    if (isWhole || survey.coversTable) {
        queue.failed = count("failed");
        queue.expiring = count("expiring");
        queue.firstExpiry = found.rows["expiring"].empty() ? 0s : found.firstExpiry;
    }
    if (survey.countsWaiting || survey.countsScheduled)
        queue.scheduled = count("scheduled");
    if (survey.countsWaiting) {
        queue.ready = count("ready");
        if (found.oldestReady || (isWhole && queue.ready.value() == 0))
            queue.oldestReady = {found.oldestReady.value_or(0s), isWhole ? Quality::Exact : Quality::AtLeast, at};
    }
    if (layout.datesJobs()) {
        queue.jobsIn = rate("arrived");
        queue.jobsOut = rate("started");
    }
    return queue;
}

Count readyFromLastCount(const Survey& survey, qint64 readyThen, double deleted, QueueInPieces& found, Instant at)
{
    const PageEstimate came = estimateFromPieces(survey.pieces, found.rows["came_due"]);
    const PageEstimate taken = estimateFromPieces(survey.pieces, found.rows["taken"]);
    const double ready = static_cast<double>(readyThen) + came.total - taken.total;
    // A transaction's rows bear the time at which it began, so those under way at the last count are missed.
    const double margin =
        came.margin + taken.margin + (came.total + taken.total) / 10 + deleted + static_cast<double>(readyThen) / 200;
    return margin <= ready / 2 ? Count(std::llround(ready), Quality::Estimate, at).withMargin(std::ceil(margin))
                               : Count();
}

bool hasNewRows(const DbRow& row)
{
    return row.integer("arrived") + row.integer("started") + row.integer("came_due") + row.integer("taken") > 0;
}

void markFindings(const DbRow& row, const PagePiece& piece, bool countsWaiting, PageMap& map)
{
    // Rows are written to one page after another, so what lies just ahead is next.
    const qint64 end = piece.stripeEnd();
    const qint64 reach = std::max(piece.stripePages, PageMap::zonePages);
    if (row.integer("running") > 0)
        map.mark(PageMap::Running, piece.stripeFirst, end + PageMap::zonePages);
    if (hasNewRows(row))
        map.mark(PageMap::New, piece.stripeFirst - (piece.weight() > 1 ? reach : 0), end + 2 * reach);
    if (countsWaiting && row.integer("ready") + row.integer("scheduled") > 0)
        map.mark(PageMap::Waiting, piece.stripeFirst - reach, end + reach);
}

} // namespace

qint64 Survey::pages() const
{
    qint64 all = 0;
    for (const auto* list : {&pieces, &swept}) {
        for (const PagePiece& piece : *list)
            all += piece.pages;
    }
    return all;
}

Batch Survey::batch(const QueueTable& table) const
{
    const JobColumns& jobs = table.layout.jobs;
    const double since = lastCount ? lastCount->at : 1e11;
    SqlPieces sql = tallyPieces(table, since, false);
    if (lastCount)
        sql["figures"] += ", " + sqlFile("postgres/figures_taken", {{"since", timestampAt(since)}});

    // Finished rows are most of a table, and are dropped before anything is worked out for them.
    QStringList ofInterest{sql["running"]};
    if (pieces.empty() || coversTable) {
        ofInterest << sql["failed"];
        if (jobs.expiresAt && !countsWaiting)
            ofInterest << say("%1 AND %2 < now() + interval '1 h'", waitingCondition(table.layout),
                              jobs.expiresAt.orElse({}));
    }
    if (countsWaiting || countsScheduled)
        ofInterest << waitingCondition(table.layout);
    for (const SqlPart& time : table.layout.datesJobs() ? QList{jobs.createdAt, jobs.startedAt} : QList<SqlPart>())
        ofInterest << say("%1 > (SELECT least(now() - interval '10 s', %2))", time.orElse({}), timestampAt(since));
    sql.insert({{"of_interest", ofInterest.join(" OR ")},
                {"row_limit", QString::number(surveyRowLimit)},
                {"place", "NULL::tid"},
                {"last_offset", "0"}});
    if (pieces.empty()) {
        sql.insert(
            {{"rows", table.name}, {"piece", say("(ctid::text::point)[0]::bigint / %1 + 1", scannedPiecePages)}});
        return {{{sqlFile("postgres/survey", sql)}}};
    }

    std::vector<PagePiece> all = pieces;
    all.insert(all.end(), swept.begin(), swept.end());
    sql.insert({{"rows", sqlFile(lastOffset ? "postgres/survey_rows_13" : "postgres/survey_rows_14", sql)},
                {"piece", "qs_piece"}});
    if (lastOffset)
        sql.insert({{"place", "qs_place"}, {"last_offset", "(max(place)::text::point)[1]"}});
    return {{{sqlFile("postgres/survey", sql), pieceParameters(all, lastOffset)}}, Planner::IndexesOnly};
}

Survey::Found Survey::parse(const Layout& layout, const Reply& reply, PageMap& map) const
{
    if (reply.rows().size() >= surveyRowLimit)
        throw SqlError("the table has too many queues in too many places");
    Found found;
    std::map<QString, QueueInPieces> byQueue;
    std::set<size_t> withNewRows;
    for (const DbRow& row : reply.rows()) {
        const auto place = static_cast<size_t>(row.integer("piece") - 1);
        const qint64 scannedFirst = static_cast<qint64>(place) * scannedPiecePages;
        const PagePiece piece = pieces.empty()
                                    ? PagePiece{scannedFirst, scannedPiecePages, scannedFirst, scannedPiecePages}
                                : place < pieces.size() ? pieces[place]
                                                        : swept.at(place - pieces.size());
        markFindings(row, piece, countsWaiting, map);
        if (hasNewRows(row))
            withNewRows.insert(place);
        if (row.integer("running") > 0)
            found.runningPages[piece.first] = piece.first + piece.pages;
        found.lastOffset = std::max(found.lastOffset, row.smallInteger("last_offset"));
        if (pieces.empty() || place < pieces.size())
            byQueue[row.name("queue")].add(row, place);
        if (row.integer("running") + row.integer("arrived") + row.integer("started") > 0)
            found.counted.holdsFor = 0s;
        found.counted.holdsFor = std::min(found.counted.holdsFor, row.seconds("next_due").value_or(Seconds::max()));
    }
    map.extendPastNewRows(pieces, withNewRows);
    for (const auto& entry : lastCount.value_or(LastCount()).ready)
        byQueue[entry.first];
    QueueInPieces none;
    found.counted.others = figuresFromPieces(*this, layout, none, reply.at);
    for (auto& [name, rows] : byQueue) {
        QueueStats& queue = found.counted.queues[name] = figuresFromPieces(*this, layout, rows, reply.at);
        if (lastCount && lastCount->ready.contains(name))
            queue.ready = readyFromLastCount(*this, lastCount->ready.at(name), lastCount->deleted, rows, reply.at);
        found.traffic += (rows.estimate(*this, "arrived").total + rows.estimate(*this, "started").total) / 10;
    }
    return found;
}

} // namespace qs
