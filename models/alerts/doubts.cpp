#include "models/alerts/doubts.h"

#include "models/figures/format.h"

namespace qs {

std::optional<BlindSpot> doubtAbout(const QueueStats& queue, const Freshness& freshness)
{
    const auto doubt = [&](const char* figure, const auto& reading) -> std::optional<BlindSpot> {
        if (!reading.isKnown() || Bounds(reading, freshness).figure())
            return std::nullopt;
        return BlindSpot{say("the %1 of %2", figure, queue.id.name),
                         freshness.isOld(reading.readAt())
                             ? say("it was last read %1 ago", formatDuration(freshness.now - reading.readAt()))
                             : say("only a lower bound was read, %1", formatReading(reading))};
    };
    if (auto depth = doubt("depth", queue.ready))
        return depth;
    return Bounds(queue.ready, freshness).provesAtMost(0) ? std::nullopt : doubt("backlog age", queue.oldestReady);
}

bool awaitsFirstReading(const Sample& sample)
{
    // Little is read while a table is locked, and nobody should wait for that to end.
    if (std::ranges::any_of(sample.tables, &TableStats::isLocked))
        return false;
    const auto isAwaited = [](const auto& reading) { return reading.reason() == notReadReason; };
    const ServerHealth& health = sample.health();
    const bool awaitsSequence =
        health.sequences.isKnown() && std::ranges::any_of(health.sequences.value(), [&](const SequenceUse& each) {
            return each.isNarrow() && isAwaited(each.gauge.used);
        });
    return awaitsSequence || (!sample.tables.empty() && (isAwaited(health.sequences) || isAwaited(health.sessions))) ||
           std::ranges::any_of(sample.blindSpots, [](const BlindSpot& spot) { return spot.why == notReadReason; }) ||
           std::ranges::any_of(sample.queues, [&](const QueueStats& queue) {
               return isAwaited(queue.ready) || isAwaited(queue.attempts);
           });
}

} // namespace qs
