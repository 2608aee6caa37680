#pragma once

#include "models/rules/rule.h"

namespace qs {

/// Why a figure that moves slowly, and so is read seldom, says nothing of the present; empty if it does.
template <typename T>
QString whyNotCurrent(const Reading<T>& reading, Instant now)
{
    if (!reading.isKnown())
        return reading.reason().isEmpty() ? "not read yet" : reading.reason();
    const Seconds age = now - reading.readAt();
    return age > 10min ? say("it was last read %1 ago", formatDuration(age)) : QString();
}

/// "99.6%", rounded down so that 100% means all.
QString formatPercent(double percent);
/// In the gauge's unit.
QString formatAmount(const Gauge& gauge, double amount);
/// "12/s" for ids, "1.2 GB an hour" for bytes.
QString formatGrowth(const Gauge& gauge);
/// A sentence on when it runs out, or on why there is no date.
QString describeRunOut(const Gauge& gauge);
/// Adds `used`, `limit`, `used_per_second` and `runs_out_at`, as far as they are known.
void addGaugeFacts(const Gauge& gauge, Finding& finding);

/// The figure for thresholds that are set in megabytes.
double megabytes(qint64 bytes);
/// The queues of one table, or of all.
std::vector<QueueId> queueIdsOf(const Sample& sample, const QString& table = {});

} // namespace qs
