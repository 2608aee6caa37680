#pragma once

#include "models/stores/pacedquery.h"
#include "models/stores/sql/queuetable.h"

#include <deque>
#include <span>

namespace qs {

/// Measures how many of a table's rows others read for each one they change.
class ReadLoadMeter
{
public:
    /// Has these requests count the rows that they read, so that our own scans are not taken for the application's.
    void countRowsOf(std::span<Request> requests, const QueueTable& table);
    /// Looks for the statement behind a heavy load.
    void prepare(Round& round, const QueueTable& table);
    /// Call it once in a poll.
    void update(TableStats& stats, Instant now);

private:
    struct Mark {
        Instant at;
        qint64 read;
        qint64 changed;
        qint64 own;
    };

    qint64 m_own = 0;
    qint64 m_ownBeforePoll = 0;
    std::deque<Mark> m_marks;
    bool m_isHeavy = false;
    PacedQuery<DbRows> m_extension{Purpose::Detail, 1min};
    PacedQuery<DbRows> m_statement{Purpose::Detail, 10s, 0.1};
};

} // namespace qs
