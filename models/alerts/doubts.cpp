#include "models/alerts/doubts.h"

#include "models/sample/format.h"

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

} // namespace qs
