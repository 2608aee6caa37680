#include "models/stores/postgres/counting/pagesurveyor.h"

#include "models/figures/format.h"
#include "models/stores/postgres/counting/rowpieces.h"

namespace qs {

namespace {

/// PostgreSQL 13 has no quick way to search a table bit by bit, so in an incident it reads larger ones whole too; 1 GB.
constexpr qint64 wholeSurveyPagesOn13 = 131'072;
/// The workers' own buffers should stay in memory, so a calm source is held to about this many a second.
constexpr double calmBuffersPerSecond = 300;
constexpr double calmSurveyBuffersPerSecond = 100;

/// Jobs a second, in and out.
constexpr double busyTraffic = 100;

} // namespace

bool isGenerous(const Round& round, const CountContext& context)
{
    return context.changes.isUrgent && round.share >= 0.03;
}

bool PageSurveyor::followsFlow() const
{
    if (m_lastMatched)
        return true;
    return m_countedTraffic ? m_foundTraffic >= *m_countedTraffic * m_usualRatio * 0.5 - 0.01
                            : m_whole.answer().isKnown();
}

std::optional<int> PageSurveyor::placesOnPage() const
{
    if (!m_namesEachRow)
        return std::nullopt;
    return m_lastOffset == 0 ? Survey::mostRowsOnAPage : std::min(m_lastOffset * 5 / 4 + 8, Survey::mostRowsOnAPage);
}

void PageSurveyor::markGrowth(const TableSize& size)
{
    constexpr qint64 tail = 2 * PageMap::zonePages;
    for (const auto& [oid, pages] : size.partitionPages) {
        const auto before = m_sizes.find(oid);
        if (before != m_sizes.end() && before->second == pages && pages < size.largestPartitionPages())
            continue;
        m_map.mark(PageMap::New,
                   before == m_sizes.end() ? pages - (m_namesEachRow ? 1 : 4) * tail
                                           : std::max(before->second, pages - 20'000),
                   pages);
        m_map.mark(PageMap::Running, pages - tail, pages + tail);
    }
    m_sizes = size.partitionPages;
}

void PageSurveyor::prepare(Round& round, const CountContext& context, const TableSize& size, const QStringList& queues,
                           Wanted wanted)
{
    const Layout& layout = context.table.layout;
    const qint64 pages = size.largestPartitionPages();
    const bool wantsRecent = wanted.running || (layout.datesJobs() && layout.jobs.queue);
    const bool wantsRest = wanted.failed || layout.jobs.expiresAt;
    const bool readsWhole = size.pages <= TableSize::wholePages;
    const size_t before = round.requests.size();
    if (!context.changes.isUrgent || m_pagesWhenCalm == 0)
        m_pagesWhenCalm = pages;
    // With a recent exact count, the new rows alone give the ready jobs, far more closely than a sample of them all.
    // Rows that were missed once stay missed, so it takes a new count even when the flow has been found again.
    if (wanted.lastCount && !followsFlow())
        m_outdatedCountAt = wanted.lastCount->at;
    if (wanted.lastCount && wanted.lastCount->at <= m_outdatedCountAt)
        wanted.lastCount.reset();
    wanted.waiting = wanted.waiting && !wanted.lastCount;
    const bool givesReady = wanted.waiting || wanted.lastCount;

    const bool searchesWhole = m_namesEachRow && isGenerous(round, context) && size.pages <= wholeSurveyPagesOn13 &&
                               !m_whole.timedOut() && wantsRecent && (!m_hasSeenEveryPage || !followsFlow());
    if (searchesWhole && !readsWhole)
        offerWhole(round, context, size.pages, {});
    // While the ready jobs are estimated from an exact count, that count needs the budget more.
    if (readsWhole && (wanted.waiting || wantsRecent || wantsRest) && !(wanted.lastCount && m_whole.hasRun()))
        offerWhole(round, context, size.pages, wanted);
    if (wantsRecent && wanted.firstJobs && !followsFlow() && (m_partial.hasRun() || !readsWhole))
        offerFirstPages(round, context, queues, *wanted.firstJobs);
    // Both of those show where to look next.
    if (round.requests.size() > before && !wanted.lastCount && (readsWhole || !m_partial.hasRun()))
        return;

    const bool wholeKeepsUp =
        wanted.waiting && readsWhole && m_whole.answer().isKnown() && m_whole.lastCost() <= 2.5s * round.share;
    const auto survey = [this, context, size, pages, wanted, share = round.share,
                         generous = isGenerous(round, context)](bool coversTable) {
        return [=, this](double) {
            markGrowth(size);
            // It may have grown since its size was read.
            Survey next = nextSurvey(pages + 2 * PageMap::zonePages, share, generous, wanted, coversTable);
            next.countsScheduled = coversTable && wanted.scheduled;
            return queryFor(next, context);
        };
    };
    if ((givesReady || wantsRecent) && !wholeKeepsUp && (wanted.lastCount || !m_whole.ranIn(round))) {
        m_partial.part = givesReady || m_foundTraffic <= busyTraffic ? 0.65 : 0.15;
        m_partial.purpose = givesReady || !m_partial.hasRun() ? Purpose::Count : Purpose::Detail;
        if (isGenerous(round, context)) {
            m_partial.shortestGap = 0s;
            m_partial.purpose = givesReady && m_partial.hasRun() ? Purpose::Estimate : m_partial.purpose;
        }
        m_partial.offerCount(round, context.changes, survey(wanted.waiting));
    }
    if ((wanted.scheduled || (wantsRest && !readsWhole)) && !givesReady &&
        (!m_namesEachRow || context.changes.isUrgent))
        m_sampled.offerCount(round, context.changes, survey(true));
    m_hasStarted = m_hasStarted || round.requests.size() == before;
}

void PageSurveyor::offerWhole(Round& round, const CountContext& context, qint64 pages, const Wanted& wanted)
{
    const bool isOnlyWay = wanted.waiting && (!m_estimatesReady || m_whole.lastCost() <= 2.5s * round.share);
    const Seconds calmGap(static_cast<double>(pages) / calmBuffersPerSecond);
    m_whole.purpose = isOnlyWay || !m_whole.hasRun() ? Purpose::Count : Purpose::Detail;
    m_whole.part = isOnlyWay ? 0.65 : 0.1;
    m_whole.shortestGap = isOnlyWay                    ? 0s
                          : isGenerous(round, context) ? 10s
                                                       : std::max<Seconds>(calmGap, followsFlow() ? 1min : 10s);
    if (m_whole.hasRun() && wanted.waiting && !m_whole.figures(round.now).others.ready.isKnown() &&
        m_whole.failure().isEmpty())
        m_whole.expireAt({});
    m_whole.offerCount(round, context.changes, [this, context, wanted](double) {
        return queryFor({.countsWaiting = wanted.waiting}, context);
    });
}

void PageSurveyor::offerFirstPages(Round& round, const CountContext& context, const QStringList& queues, IndexWalk walk)
{
    const QueueTable& table = context.table;
    m_firstPages.offer(round, context.changes, [this, &table, queues, walk] {
        SqlPieces pieces = rowPieces(table);
        pieces.insert(
            {{"where", table.layout.waitingKinds().front().where},
             {"order", walk == IndexWalk::InFetchOrder ? "ORDER BY " + table.layout.fetch.order.text : QString()}});
        if (walk == IndexWalk::Together)
            pieces["in_queue"] = "true";
        const Statement statement{sqlFile("postgres/first_pages", pieces),
                                  {arrayParameter(walk == IndexWalk::Together ? QStringList{"all"} : queues)}};
        return Query<bool>{{{statement}, Planner::IndexesOnly}, [this](const Reply& reply) {
                               for (const DbRow& row : reply.rows())
                                   m_map.mark(PageMap::New, row.integer("page") - 2 * PageMap::zonePages,
                                              row.integer("page") + 2 * PageMap::zonePages);
                               return true;
                           }};
    });
}

Survey PageSurveyor::nextSurvey(qint64 pages, double share, bool generous, const Wanted& wanted, bool coversTable)
{
    const auto pagesFor = [&](Seconds time) {
        return std::clamp<qint64>(std::llround(time * share / m_costOfPage), 100, generous ? 20'000 : 600);
    };
    Survey survey{.coversTable = coversTable, .countsWaiting = wanted.waiting, .holdsAllNew = followsFlow()};
    // Following the flow finds the jobs that start. One that has been running since before, only the sweep finds.
    survey.holdsAllRunning = survey.holdsAllNew && (m_hasSeenEveryPage || m_hasSeenJobsStart);
    survey.holdsAllStuck = survey.holdsAllNew && m_hasSeenEveryPage;
    survey.lastCount = wanted.lastCount;
    // A first sample has no earlier one to go by, and spread over the whole table it is several percent off.
    if (!std::exchange(m_sampledWaiting, wanted.waiting) && wanted.waiting)
        m_map.mark(PageMap::Waiting, m_pagesWhenCalm, pages);
    const qint64 recent = std::max<qint64>(pagesFor(wanted.lastCount ? 0.6s : 0.25s), wanted.lastCount ? 500 : 300);
    const qint64 waiting = coversTable ? std::max<qint64>(pagesFor(1.2s), 600) : 0;
    survey.pieces = m_map.plan(pages, {recent, waiting, coversTable ? 600 : 0}, m_random);

    if (pages > TableSize::wholePages)
        survey.swept = nextSweep(pages, generous ? pagesFor(0.8s) : 0, wanted);
    // Pages hold more rows after a vacuum than before, so now and then every place is tried.
    survey.lastOffset = m_namesEachRow && m_surveys % 20 == 0 ? Survey::mostRowsOnAPage : placesOnPage();
    ++m_surveys;
    // Not so seldom, though, that its figures grow old.
    const Seconds byBuffers(static_cast<double>(survey.pages() * survey.lastOffset.value_or(1)) /
                            calmSurveyBuffersPerSecond);
    m_partial.shortestGap = generous ? 0s : std::min<Seconds>(byBuffers, wanted.waiting ? 10s : 25s);
    return survey;
}

std::vector<PagePiece> PageSurveyor::nextSweep(qint64 pages, qint64 generousPages, const Wanted& wanted) const
{
    const bool hasLostFlow = m_countedTraffic && !followsFlow();
    // While jobs flow fast, the survey has enough to do already.
    const bool isBusy = m_foundTraffic > busyTraffic;
    const bool seeksRunning =
        wanted.running && !m_hasSeenEveryPage && !(isBusy && (wanted.waiting || wanted.lastCount));
    // Looking at every place on a page is too costly to do for a calm source.
    const bool hasTurn = generousPages > 0 || (!m_namesEachRow && (hasLostFlow || m_surveys % 4 == 3));
    if (!hasTurn || (!hasLostFlow && !seeksRunning))
        return {};

    const qint64 end = m_sweptDownTo.value_or(pages);
    const qint64 first = std::max<qint64>(0, end - std::max<qint64>(isBusy ? 0 : generousPages, 500));
    std::vector<PagePiece> pieces;
    for (qint64 page = first; page < end; page += Survey::scannedPiecePages) {
        const qint64 length = std::min(Survey::scannedPiecePages, end - page);
        pieces.push_back({page, length, page, length});
    }
    return pieces;
}

Query<Counted> PageSurveyor::queryFor(const Survey& survey, const CountContext& context)
{
    return {survey.batch(context.table),
            [this, survey, &layout = context.table.layout, traffic = context.traffic](const Reply& reply) {
                Survey::Found found = survey.parse(layout, reply, m_map);
                learnFrom(survey, found, reply, traffic);
                // Another look would find more: the sweep is not done, or the flow not yet found.
                if (!survey.swept.empty() || (!survey.pieces.empty() && !m_hasSeenEveryPage && !m_namesEachRow) ||
                    (!survey.pieces.empty() && !survey.holdsAllNew && followsFlow()) ||
                    dependsOnMoreThanTheRow(waitingCondition(layout) + layout.jobs.running.text))
                    found.counted.holdsFor = 0s;
                return found.counted;
            }};
}

void PageSurveyor::learnFrom(const Survey& survey, const Survey::Found& found, const Reply& reply,
                             std::optional<double> traffic)
{
    const bool isWhole = survey.pieces.empty();
    m_runningPages = found.runningPages;
    if (!isWhole && survey.pages() >= 100)
        m_costOfPage = (m_costOfPage + reply.cost / survey.pages()) / 2;
    m_lastOffset =
        survey.lastOffset == Survey::mostRowsOnAPage ? found.lastOffset : std::max(m_lastOffset, found.lastOffset);
    if (!survey.swept.empty())
        m_sweptDownTo = survey.swept.front().first > 0 ? std::optional(survey.swept.front().first) : std::nullopt;
    m_hasSeenEveryPage = m_hasSeenEveryPage || isWhole || (!survey.swept.empty() && !m_sweptDownTo);

    // The counters arrive up to ten seconds late, which averaging over a few surveys evens out.
    m_lastMatched = traffic > 0 && found.traffic >= traffic.value_or(0) * m_usualRatio * 0.75;
    if (traffic) {
        const double fresh = isWhole || !m_countedTraffic ? 1 : 0.3;
        m_foundTraffic += (found.traffic - m_foundTraffic) * fresh;
        m_countedTraffic = m_countedTraffic.value_or(0) + (*traffic - m_countedTraffic.value_or(0)) * fresh;
        if (isWhole && *traffic > 0)
            m_usualRatio = std::min(1.0, found.traffic / *traffic);
    }
    for (const auto& entry : found.counted.queues)
        m_hasSeenJobsStart =
            m_hasSeenJobsStart || entry.second.jobsOut.ifKnown() > 0 || jobsSeen(entry.second.running) > 0;
    if ((survey.countsWaiting || survey.lastCount) && !isWhole) {
        m_estimatesReady = std::any_of(found.counted.queues.begin(), found.counted.queues.end(), [](const auto& entry) {
            return entry.second.ready.quality() == Quality::Estimate;
        });
    }
}

QStringList PageSurveyor::whereJobsRun() const
{
    constexpr qsizetype mostStretches = 12;
    QStringList conditions;
    for (const auto& [first, end] : m_runningPages) {
        if (!m_namesEachRow && conditions.size() < mostStretches)
            conditions << say("ctid >= '(%1,0)' AND ctid < '(%2,0)'", first, end);
    }
    return conditions;
}

Counted PageSurveyor::figures(Instant now) const
{
    Counted counted = m_whole.figures(now);
    mergeCounted(counted, m_sampled.figures(now));
    mergeCounted(counted, m_partial.figures(now));
    return counted;
}

} // namespace qs
