#pragma once

#include "models/stores/counts/pacedcount.h"
#include "models/stores/sql/readers/jobcounter.h"

namespace qs {

/// Counts a table that is too slow to count at once, in ranges of its serial id. Jobs come and go in a few of those,
/// which are read at every poll. The others are read in turn, and a change in one of them has all that hold
/// ready jobs read again.
class RangeCounter
{
public:
    void prepare(Round& round, const CountContext& context);
    /// Dated by the ranges that are changing. It is an estimate while it rests on older counts of the others.
    Counted figures(Instant now) const;
    bool hasStarted() const;

private:
    struct Range {
        PacedCount count{Purpose::Count};
        /// As of its last count.
        Instant readAt;
        qint64 ready = 0;
        qint64 running = 0;
        qint64 jobs = 0;
        /// How many jobs that count differed by from the one before.
        qint64 change = 0;
        Instant nextDue = Instant::max();
        /// It is expected to change, and so is read at every poll.
        bool isActive = false;
    };

    void follow(qint64 lowest, qint64 highest);
    void noteCounts();
    void chooseActive(Instant now);

    PacedQuery<DbRows> m_ends{Purpose::Estimate};
    qint64 m_width = 0;
    /// By their first id.
    std::map<qint64, Range> m_ranges;
    int m_chosenInPoll = -1;
    /// Counts from before this are in doubt.
    Instant m_surprisedAt;
};

} // namespace qs
