#pragma once

#include "models/history/breakdown.h"
#include "models/history/history.h"

#include <span>

namespace qs {

/// What the series cannot show of an incident later, and so is kept with its alert.
struct IncidentPictures {
    /// Slots of the table's workers, by statement and wait.
    Breakdown workerTime;
    /// Ready jobs of its queues, by kind.
    Breakdown backlog;

    bool isBegun() const { return backlog.isBegun(); }
    /// Starts a little before the trouble did, as far as the history reaches.
    void begin(const History& history, Instant began, Seconds interval);
    /// Adds the time since it was last extended. The first queue names the table.
    void extend(const History& history, std::span<const QueueId> queues);
};

/// The part of the workers' time that no session of theirs accounts for, and the backlog that no sample covers.
inline const QString outsideDatabase = "outside the database";
inline const QString kindNotSampled = "kind not sampled";

} // namespace qs
