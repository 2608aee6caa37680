#include "models/rules/backlog.h"

#include "models/rules/trend.h"
#include "models/text/sqltext.h"

namespace qs {

namespace {

/// Whether the oldest job aged with the clock from one reading to the next, as it does while it stays.
bool keptAging(const Point& before, const Point& after)
{
    return after.high - before.high >= (after.at - before.at).count() * 0.7 - 0.1;
}

/// What a queue's charts show of its jobs being taken, for tables that forget finished jobs.
class TakingSigns
{
public:
    TakingSigns(const History& history, const QueueStats& queue, const Freshness& freshness)
        : m_history(history), m_queue(queue), m_freshness(freshness)
    {
    }

    /// When one was last shown to be taken.
    std::optional<Instant> last() const
    {
        std::optional<Instant> last;
        const auto scan = [&](Metric metric, auto showsTaking) {
            const auto points = run(metric);
            for (size_t i = 1; i < points.size(); ++i) {
                if (showsTaking(points[i - 1], points[i]))
                    last = std::max(points[i].at, last.value_or(points[i].at));
            }
        };
        scan(Metric::Ready, [](const Point& a, const Point& b) {
            return a.quality != Quality::Estimate && b.quality == Quality::Exact && b.high < a.high;
        });
        scan(Metric::Running, [](const Point& a, const Point& b) {
            return a.quality == Quality::Exact && b.quality != Quality::Estimate && b.high > a.high;
        });
        scan(Metric::OldestReady,
             [](const Point& a, const Point& b) { return b.quality != Quality::AtLeast && !keptAging(a, b); });
        scan(Metric::JobsOut, [](const Point&, const Point& b) { return b.high > 0; });
        return last;
    }

    /// The longest time, up to the present, in which the readings would have shown one being taken and did not.
    Seconds quietFor(std::optional<Instant> lastTaken) const
    {
        const auto waiting = stretch(Metric::Ready, [](const Point& point) { return point.low > 0; });
        const auto counted = stretch(Metric::Ready, [](const Point& point) { return point.quality == Quality::Exact; });
        const auto rated =
            stretch(Metric::JobsOut, [](const Point& point) { return point.quality != Quality::AtLeast; });
        const auto shared = [&](const std::optional<TimeRange>& a, const std::optional<TimeRange>& b) {
            return !a || !b ? 0s : std::min(a->to, b->to) - std::max({a->from, b->from, lastTaken.value_or(a->from)});
        };
        const auto aging = agingStretch();
        const TableStats* table = m_history.latest().table(m_queue.id.table);
        const bool tableRests = table && Bounds(table->jobsOut, m_freshness).provesAtMost(0);
        // A level depth may hide as many jobs in as out, unless the oldest one stays too.
        const auto oldestStays = m_queue.oldestReady.isKnown() ? aging : waiting;
        return std::max({shared(waiting, rated), shared(counted, oldestStays),
                         tableRests ? shared(waiting, oldestStays) : Seconds()});
    }

    std::optional<TimeRange> agingStretch() const
    {
        const auto points = run(Metric::OldestReady);
        if (points.empty())
            return std::nullopt;
        auto first = std::prev(points.end());
        while (first != points.begin() && keptAging(*std::prev(first), *first))
            --first;
        return TimeRange{first->at, points.back().at};
    }

    size_t ageReadings() const { return run(Metric::OldestReady).size(); }

private:
    std::vector<Point> run(Metric metric) const
    {
        return freshRun(m_history.series(metric, m_queue.id), m_freshness, Series::detailSpan);
    }

    /// The latest readings that all pass a test.
    template <typename Test>
    std::optional<TimeRange> stretch(Metric metric, Test passes) const
    {
        const auto points = run(metric);
        const auto first = std::find_if_not(points.rbegin(), points.rend(), passes).base();
        return first == points.end() ? std::nullopt : std::optional(TimeRange{first->at, points.back().at});
    }

    const History& m_history;
    const QueueStats& m_queue;
    Freshness m_freshness;
};

} // namespace

FetchActivity fetchActivityOf(const History& history, const QueueStats& queue, Seconds limit,
                              const HoldTimes& holdTimes)
{
    const Freshness freshness{history.latest().at, holdTimes.interval};
    const Bounds ready(queue.ready, freshness);
    const Bounds age(queue.oldestReady, freshness);
    if (ready.provesAtMost(0) || age.provesBelow(limit))
        return {FetchActivity::Taking};
    if (!ready.provesAbove(0))
        return {};

    const TakingSigns signs(history, queue, freshness);
    const auto lastTaken = signs.last();
    if (const auto& activity = queue.activity;
        activity.isKnown() && !freshness.isOld(activity.readAt()) && freshness.now - activity.readAt() < limit) {
        const Seconds sinceStart = activity->sinceLastStart.value_or(Seconds::max());
        // A rate limit spaces the starts out.
        const Seconds usualPause = std::min<Seconds>(activity->usualStartGap.value_or(0s) * 2, 10min);
        if (sinceStart < std::max(limit, usualPause) || lastTaken > activity.readAt() + 1s)
            return {FetchActivity::Taking};
        // A sample of the rows can show a start, but not that there was none.
        if (activity.isExact() && age.provesAtLeast(limit)) {
            const Seconds waited = queue.oldestReady.value();
            return {FetchActivity::Stalled, sinceStart <= waited ? Age::exact(sinceStart) : queue.oldestReady};
        }
    }

    if (lastTaken && freshness.now - *lastTaken < limit)
        return {FetchActivity::Taking};
    const Seconds idle = signs.quietFor(lastTaken);
    // Unless the dates show that jobs have waited for the limit, all of it has to be watched.
    if (idle <= 0s || idle < (age.provesAtLeast(limit) && !lastTaken ? holdTimes.fit(5500ms) : limit))
        return {};
    // An older reading of the last start still holds if the queue has been quiet ever since.
    if (const auto& activity = queue.activity;
        activity.isExact() && !lastTaken && age.provesAtLeast(limit) && freshness.now - activity.readAt() <= idle) {
        const Seconds waited = queue.oldestReady.value();
        return {FetchActivity::Stalled,
                Age::atLeast(std::max(idle, std::min(activity->sinceLastStart.value_or(waited), waited)))};
    }
    return {FetchActivity::Stalled, Age::atLeast(idle)};
}

std::optional<Seconds> timeToTakeAll(const RuleInput& input, const QueueStats& queue)
{
    const auto ready = input.bounds(queue.ready).highest();
    const auto out = input.bounds(queue.jobsOut).lowest();
    return ready && out && *out > 0 ? std::optional(Seconds(static_cast<double>(*ready) / *out)) : std::nullopt;
}

bool outrunsItsAge(const RuleInput& input, const QueueStats& queue)
{
    const auto turnover = timeToTakeAll(input, queue);
    return turnover && input.bounds(queue.oldestReady).provesAbove(*turnover * 10);
}

std::optional<Seconds> oldestHasStayedFor(const RuleInput& input, const QueueStats& queue)
{
    const TakingSigns signs(input.history, queue, input.freshness());
    const auto stretch = signs.agingStretch();
    return stretch && signs.ageReadings() > 1 ? std::optional(stretch->length()) : std::nullopt;
}

bool isParked(const RuleInput& input, const QueueStats& queue)
{
    // Some libraries heed a pause only if they are told to.
    return queue.deadLetter || (queue.paused && !(input.bounds(queue.jobsOut).provesAbove(0) &&
                                                  input.bounds(queue.running).provesAbove(0)));
}

Seconds stallLimit(const HoldTimes& holdTimes, Seconds usual)
{
    return std::clamp<Seconds>(holdTimes.watch.value_or(usual) * (holdTimes.watch ? 0.6 : 1),
                               std::min<Seconds>(usual, 6s), usual);
}

std::vector<QueueId> slowQueues(const Sample& sample, const QString& table)
{
    std::vector<QueueId> slow;
    for (const QueueStats& queue : sample.queues) {
        if ((table.isEmpty() || queue.id.table == table) && queue.fetch.isKnown() && queue.fetch->isSlow())
            slow.push_back(queue.id);
    }
    return slow;
}

std::vector<QueueId> queuesSlowedByDebris(const RuleInput& input, const TableStats& table)
{
    const Sample& sample = input.sample();
    std::vector<QueueId> slow = slowQueues(sample, table.name);
    // A fetch that sorts reads every ready row anyway; only what it reads beyond them is debris.
    std::erase_if(slow, [&](const QueueId& id) {
        const QueueStats& queue = *sample.queue(id);
        const auto ready = input.bounds(queue.ready).highest();
        return queue.fetch->sorts && !(ready && input.bounds(table.deadTuples).provesAtLeast(*ready));
    });
    return slow;
}

static SqlPieces piecesFor(const RuleInput& input, const Subject& subject)
{
    SqlPieces pieces = input.history.sqlOf(subject.table).pieces;
    pieces["table_name"] = quoteLiteral(subject.table);
    pieces["in_queue"] = !subject.queue ? "true"
                                        : queueCondition(pieces["queue"], subject.name,
                                                         quoteIdentifier(subject.name) == pieces["alias"]);
    return pieces;
}

QString evidenceFile(const Sample& sample, const QString& name, const SqlPieces& pieces)
{
    const QString file = sample.store.evidence + '/' + name;
    return hasSqlFile(file) ? sqlFile(file, pieces) : QString();
}

QString evidenceSql(const QString& name, const RuleInput& input, const Subject& subject, const QString& job)
{
    SqlPieces pieces = piecesFor(input, subject);
    pieces["job"] = quoteLiteral(job);
    return evidenceFile(input.sample(), name, pieces);
}

QString fetchSql(const RuleInput& input, const Subject& subject)
{
    return fillSql(input.history.sqlOf(subject.table).fetch, piecesFor(input, subject));
}

} // namespace qs
