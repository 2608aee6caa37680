#include "models/alerts/impact.h"

#include "models/figures/format.h"

namespace qs {

/// Jobs that wait for less are only on their way to a worker.
static constexpr Seconds noticeableWait = 10s;

/// How much an exact count has risen by its latest reading, if that is newer than `since`.
static std::optional<double> latestRise(const Series& series, const Count& count, std::optional<Instant> since)
{
    const std::vector<Point> points = series.recent(count.readAt() - 1ms);
    if (!count.isExact() || points.size() < 2 || points.end()[-2].quality != Quality::Exact)
        return std::nullopt;
    return since && count.readAt() > *since ? std::max(0.0F, points.back().high - points.end()[-2].high) : 0;
}

void Impact::observe(const History& history, const QueueStats& queue)
{
    const Count& count = queue.deadLetter ? queue.ready : queue.failed;
    const std::optional<Instant> previous = std::exchange(countedAt, count.readAt());
    JobTimes added;
    if (previous && history.hasNewTimes(queue.id)) {
        for (const JobTimes& ofKind : queue.times->added)
            added.merge(ofKind);
    }
    const Series& failed = history.series(queue.deadLetter ? Metric::Ready : Metric::Failed, queue.id);
    failedJobs += latestRise(failed, count, previous).value_or(added.failed);
    if (queue.deadLetter)
        return;
    lateJobs += added.wait.jobs() * (1 - added.wait.shareWithin(lateAfter).value_or(1));
    const Seconds oldest = queue.oldestReady.ifKnown().value_or(0s);
    worstWait = std::max(worstWait, oldest);
    if (oldest >= std::min(noticeableWait, lateAfter))
        mostWaiting = std::max(mostWaiting, queue.ready.ifKnown().value_or(0));
}

void Impact::cover(const Impact& other)
{
    *this = {std::max(failedJobs, other.failedJobs), std::max(lateJobs, other.lateJobs),
             other.lateJobs > lateJobs ? other.lateAfter : lateAfter, std::max(mostWaiting, other.mostWaiting),
             std::max(worstWait, other.worstWait)};
}

void Impact::add(const Impact& other)
{
    const Seconds limit = lateJobs <= 0         ? other.lateAfter
                          : other.lateJobs <= 0 ? lateAfter
                                                : std::min(lateAfter, other.lateAfter);
    *this = {failedJobs + other.failedJobs, lateJobs + other.lateJobs, limit, mostWaiting + other.mostWaiting,
             std::max(worstWait, other.worstWait)};
}

QString Impact::describe() const
{
    QStringList sentences;
    if (failedJobs >= 1)
        sentences << formatCount(qRound64(failedJobs), "job") + " failed.";
    if (lateJobs >= 1)
        sentences << say("%1 started after waiting for more than %2.", formatCount(qRound64(lateJobs), "job"),
                         formatDuration(lateAfter));
    if (mostWaiting > 0)
        sentences << say("Up to %1 waited at once, the longest for %2.", formatCount(mostWaiting, "job"),
                         formatDuration(worstWait));
    return sentences.join(' ');
}

} // namespace qs
