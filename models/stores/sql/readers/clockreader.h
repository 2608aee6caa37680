#pragma once

#include "models/stores/pacedquery.h"
#include "models/stores/sql/queuetable.h"

namespace qs {

/// Finds out whether times that are stored without a zone are in another zone than they are read in. The sign of it
/// is that rows keep appearing which say that they were written whole hours ago or ahead.
class ClockReader
{
public:
    void prepare(Round& round, const QueueTable& table, const Changes& changes);
    void complete(const QueueTable& table, TableStats& stats) const;

private:
    struct Write {
        /// The row's own time, in seconds since any fixed moment.
        double stamp = 0;
        Seconds ago{};
    };

    void note(const Write& write, Instant at);

    PacedQuery<std::optional<Write>> m_lastWrite{Purpose::Detail, 1s, 0.05};
    int m_hurriedInPoll = -1;
    std::optional<Instant> m_hurryUntil;
    /// The last row whose age was that of a zone, and that zone's offset.
    std::optional<Write> m_suspect;
    Seconds m_offset{};
};

} // namespace qs
