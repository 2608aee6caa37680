#pragma once

#include "models/figures/bounds.h"
#include "models/monitor/sourceview.h"

namespace qs {

/// Whether a source's figure no longer speaks for the present. One that is read seldom has a shelf life of its own.
template <typename T>
bool isStale(const Reading<T>& reading, const SourceView& monitor, Seconds shelfLife = 0s)
{
    const Freshness freshness{monitor.now(), monitor.interval()};
    return reading.isKnown() && freshness.now - reading.readAt() > std::max(shelfLife, freshness.shelfLife());
}

/// The same for a figure about jobs, which a standby that lags gives old however often it is asked.
template <typename T>
bool isStaleOfJobs(const Reading<T>& reading, const SourceView& monitor, Seconds shelfLife = 0s)
{
    return isStale(reading, monitor, shelfLife) || (reading.isKnown() && !monitor.latest().whyJobsAreOld.isEmpty());
}

/// A stale figure says so in a word, wherever it stands.
inline QString markedIfStale(const QString& figure, bool isOld)
{
    return isOld ? figure + " (old)" : figure;
}

} // namespace qs
