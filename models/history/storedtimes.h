#pragma once

#include "models/history/history.h"
#include "models/history/historyfile.h"

namespace qs {

/// The history file keeps histograms by the minute for this long, and by the hour after that.
constexpr Seconds minuteTimesSpan = 3h;

/// Adds jobs to the minute and the hour of that time.
void storeTimes(HistoryFile& file, const QString& source, Instant at, const TimesByKind& added);
/// Sums the minutes, or for an older range the hours, that the range touches. An empty queue stands for all.
TimesByKind readTimes(HistoryFile& file, const QString& source, const QueueId& queue, TimeRange range, Instant now);

} // namespace qs
