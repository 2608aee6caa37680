#include "app/demo/madeuphistory.h"

#include "models/history/archive.h"

#include <random>

namespace qs {

namespace {

struct MadeUpQueue {
    QueueId id;
    QStringList kinds;
    double jobsPerSecond;
    /// Zero where the system keeps no times.
    Seconds runTime;
};

const MadeUpQueue madeUpQueues[]{
    {{"pg-boss", "pgboss.job", "emails"}, {"emails"}, 60, 200ms},
    {{"pg-boss", "pgboss.job", "thumbnails"}, {"thumbnails"}, 20, 400ms},
    {{"river", "public.river_job", "orders"}, {"charge_card", "reserve_stock", "send_receipt"}, 12, 300ms},
    {{"boringnode", "public.queue_jobs", "transcode"}, {}, 5, 0s},
    {{"fedify", "public.fedify_message_v2", "fedify_message_v2"}, {}, 6, 0s},
    {{"inbox", "public.inbox_entries", "inbox_entries"}, {}, 13, 0s}};

/// Since then, charge_card takes twice as long.
constexpr Seconds earlierDeployAgo = 20min;

JobTimes madeUpTimes(double jobs, Seconds runTime, std::mt19937& random)
{
    constexpr int drawn = 200;
    JobTimes times{.ended = jobs};
    std::lognormal_distribution<double> spread(0, 0.4);
    for (int i = 0; i < drawn; ++i) {
        times.wait.add(Histogram::bucketOf(140ms * spread(random)), times.ended / drawn);
        times.run.add(Histogram::bucketOf(runTime * std::pow(spread(random), 0.1)), times.ended / drawn);
    }
    return times;
}

Additions madeUpPoll(Instant at, Seconds span, std::mt19937& random)
{
    Additions added{at};
    const auto add = [&](Metric metric, const QueueId& queue, double value) {
        added.points.emplace_back(seriesKey(metric, queue),
                                  Point{at, static_cast<float>(value), static_cast<float>(value), Quality::Estimate});
    };
    std::uniform_real_distribution<double> noise(0.9, 1.1);
    const double load = 1 + 0.25 * std::sin((clockNow() - at) / 40min);
    for (const MadeUpQueue& queue : madeUpQueues) {
        const double rate = queue.jobsPerSecond * load * noise(random);
        add(Metric::JobsIn, queue.id, rate);
        add(Metric::JobsOut, queue.id, rate * noise(random));
        add(Metric::Ready, queue.id, std::round(rate * 0.15 * std::pow(noise(random), 4)));
        add(Metric::Running, queue.id, std::round(rate * 0.25 * noise(random)));
        add(Metric::OldestReady, queue.id, 0.15 * std::pow(noise(random), 4));
        if (queue.runTime == 0s)
            continue;
        const double jobs = queue.jobsPerSecond * span.count();
        for (const QString& kind : queue.kinds) {
            const bool isSlowed = kind == u"charge_card" && clockNow() - at < earlierDeployAgo;
            added.times[{queue.id, kind}] =
                madeUpTimes(jobs / static_cast<double>(queue.kinds.size()), queue.runTime * (isSlowed ? 2 : 1), random);
        }
        const JobTimes times = madeUpTimes(jobs, queue.runTime, random);
        const QueueStats timed{.times = Reading<QueueTimes>::estimate({times})};
        for (const auto& row : queueFigures) {
            row.read(timed, [&](const auto& reading) {
                if (reading.isKnown())
                    add(row.number, queue.id, plainNumber(reading.value()));
            });
        }
    }
    add(Metric::DeadTuples, madeUpQueues[0].id, 160 * std::fmod(epochSeconds(at), 25) * noise(random));
    return added;
}

} // namespace

void writeMadeUpHistory(const QString& path, const QString& source)
{
    Archive archive(path, qint64(1) << 30);
    std::mt19937 random(std::random_device{}());
    const Instant now = clockNow();
    for (const Seconds ago : {7 * 24h, 24h}) {
        archive.record(source, madeUpPoll(now - ago, 10min, random));
        archive.interrupt(source);
    }
    for (Instant at = now - 6h; at < clockNow();) {
        const Seconds step = now - at > 40min ? 90s : now - at > 6min ? 30s : 4s;
        archive.record(source, madeUpPoll(at, step, random));
        at += step;
    }
    archive.mark(source, {now - earlierDeployAgo, {}, "deploy v2.3.9"});
}

} // namespace qs
