#pragma once

#include "models/history/history.h"
#include "models/presenters/table.h"

namespace qs {

/// Each kind of job in the last five minutes, beside its earlier times. What got worse comes first.
Table kindTable(const Sample& sample, const TimesByKind& earlier);

/// The stretches to compare on both sides of a marker, in whole steps of the stored histograms. The step that holds
/// the marker has jobs of both sides, and is in neither.
struct MarkerSides {
    MarkerSides(Instant marker, Seconds span, Instant now);

    Seconds step;
    TimeRange before;
    /// Of no length until the marker's step has ended.
    TimeRange after;

    /// What to recall for one of them, since a recall takes every step that its range touches.
    static TimeRange inside(TimeRange side) { return {side.from + 1ms, side.to - 1ms}; }
};

/// The jobs of one of those stretches.
struct SideTimes {
    TimesByKind times;
    /// The part of it that was watched.
    Seconds watched{};
};

/// For how much of the range a stored series has readings.
Seconds watchedTime(const Series& series, TimeRange range);

/// Each kind's run time, wait, failures and volume before a marker against after it, the worse first.
Table markerTable(const Sample& sample, const SideTimes& before, const SideTimes& after);

} // namespace qs
