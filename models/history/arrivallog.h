#pragma once

#include "models/figures/sample.h"
#include "models/history/series.h"

#include <map>

namespace qs {

using ArrivalProfiles = std::map<QueueId, ArrivalProfile>;

/// From the recorded points of a queue's rate in.
ArrivalProfile profileOf(const std::vector<Point>& rates, TimeRange range);

/// What watching has shown of the jobs that each queue gets, over more days than a Series holds.
class ArrivalLog
{
public:
    struct Entry {
        ArrivalProfile profile;
        std::optional<Instant> lastArrival;
        /// Every poll since then has proved that no job came. Empty if the latest did not.
        std::optional<Instant> quietSince;
        Instant seenAt;
    };

    /// `sinceLast` is zero after a gap in the watch.
    void add(const Sample& sample, Seconds sinceLast);
    /// Fills in the time that was not watched.
    void remember(const ArrivalProfiles& earlier);

    const std::map<QueueId, Entry>& entries() const { return m_entries; }

private:
    std::map<QueueId, Entry> m_entries;
};

} // namespace qs
