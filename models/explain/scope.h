#pragma once

#include "models/history/history.h"

#include <span>

namespace qs {

/// The jobs and the two stretches of time that an explanation compares.
struct Scope {
    /// Without an onset there is nothing to compare with, and shares are judged as they stand.
    Scope(const History& seen, const QueueId& hurt, std::optional<Instant> began);

    const History& history;
    /// Without a name if it is about a whole table.
    QueueId id;
    std::vector<const QueueStats*> ofTable;
    /// The one queue, or all of the table where jobs are counted in and out only for them together.
    std::vector<const QueueStats*> queues;
    bool hasOwnRates = false;
    std::optional<Instant> onset;
    TimeRange before;
    TimeRange now;
    SessionActivity usual;
    SessionActivity lately;

    const Sample& sample() const { return history.latest(); }
    Seconds lastedFor() const { return now.to - onset.value_or(history.startedAt()); }
    /// The sum of those queues' means; empty if none has a reading.
    std::optional<double> mean(Metric metric, TimeRange range, std::span<const QueueStats* const> among) const;
    /// How fast that sum has been rising.
    std::optional<double> slope(Metric metric) const;
};

/// Lower bounds and old readings are left out.
std::optional<double> meanOver(const Series& series, TimeRange range);
/// The last time that a figure which has risen was within `slack` of its usual level.
std::optional<Instant> onsetOf(const History& history, Metric metric, const QueueId& queue, double slack);

} // namespace qs
