#include "models/explain/pictures.h"

#include "models/explain/timespent.h"
#include "models/figures/format.h"

namespace qs {

namespace {

/// The value in force at that time.
std::optional<double> readingAt(const History& history, Metric metric, const QueueId& queue, Instant time)
{
    const Point point = history.series(metric, queue).at(time);
    return point.isGap() ? std::nullopt : std::optional<double>(point.high);
}

QString partNameOf(const SessionWork& work)
{
    constexpr qsizetype longest = 90;
    const QString statement = work.purpose == SessionWork::Fetch ? "the fetch"
                              : work.statement.size() > longest  ? work.statement.left(longest) + "…"
                                                                 : work.statement;
    if (work.wait.startsWith("idle in"))
        return "idle in a transaction, after " + statement;
    if (work.wait.startsWith("Lock:") || !work.blocker.isEmpty())
        return "waiting for a lock in " + statement;
    return work.wait.isEmpty() ? "running " + statement : say("%1 in %2", work.wait, statement);
}

std::optional<Breakdown::Parts> workerTimeIn(const History& history, const QString& table, TimeRange range)
{
    const SessionActivity activity = history.activity().readBy(range);
    std::optional<double> busy;
    for (const QueueId& queue : history.knownQueues()) {
        if (queue.table != table)
            continue;
        if (const auto running = readingAt(history, Metric::Running, queue, range.to))
            busy = busy.value_or(0) + *running;
    }
    if (activity.samples == 0 || !busy)
        return std::nullopt;

    const auto isOfWorkers = workersAmong(activity, table, *busy);
    Breakdown::Parts parts;
    double inJobs = 0;
    double ofOthers = 0;
    for (const SessionWork& work : activity.work) {
        if (isOfWorkers(work)) {
            parts[partNameOf(work)] += work.sessions;
            inJobs += work.purpose == SessionWork::Fetch ? 0 : work.sessions;
        } else if (work.purpose != SessionWork::Enqueue) {
            ofOthers += work.sessions;
        }
    }
    // Any other client's work might be the handlers'.
    parts[ofOthers < *busy * 0.3 ? outsideDatabase : Breakdown::rest] = *busy - inJobs;
    return parts;
}

std::optional<Breakdown::Parts> backlogAt(const History& history, std::span<const QueueId> queues, Instant time)
{
    std::optional<Breakdown::Parts> found;
    for (const QueueId& queue : queues) {
        const auto ready = readingAt(history, Metric::Ready, queue, time);
        if (!ready)
            continue;
        Breakdown::Parts& parts = found ? *found : found.emplace();
        const std::vector<KindShare> kinds = history.kinds().at(queue, time);
        double left = *ready;
        for (const KindShare& each : kinds) {
            parts[each.kind] += *ready * each.share;
            left -= *ready * each.share;
        }
        parts[!kinds.empty() ? Breakdown::rest : queues.size() > 1 ? queue.name : kindNotSampled] += left;
    }
    return found;
}

} // namespace

void IncidentPictures::begin(const History& history, Instant began, Seconds interval)
{
    const Instant from = std::max({began - 2min, history.startedAt(), history.latest().at - KindLog::span});
    workerTime = backlog = {.from = from, .step = std::max<Seconds>(interval, 1s)};
}

void IncidentPictures::extend(const History& history, std::span<const QueueId> queues)
{
    const Instant now = history.latest().at;
    workerTime.extend(now, [&](TimeRange range) { return workerTimeIn(history, queues.front().table, range); });
    backlog.extend(now, [&](TimeRange range) { return backlogAt(history, queues, range.to); });
}

} // namespace qs
