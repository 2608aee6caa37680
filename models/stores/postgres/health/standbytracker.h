#pragma once

#include "models/figures/sample.h"
#include "models/stores/postgres/statementgroup.h"

#include <deque>

namespace qs {

/// Works out how far a standby is behind. The time of its last transaction cannot say, since that also grows old
/// beside an idle primary; what counts is how long WAL has waited to be replayed.
class StandbyTracker
{
public:
    /// In sql/postgres. Managed servers refuse some of these functions, so each stands alone.
    static QStringList statementFiles() { return {"wal_received", "wal_replayed", "wal_paused", "wal_receiver"}; }

    Replay update(const StatementGroup& answers, Instant now, std::vector<BlindSpot>& blindSpots);

private:
    struct Sighting {
        Instant at;
        qint64 position = 0;
    };

    Age replayLag(const Replay& replay, qint64 received, qint64 replayed, Instant now);

    /// Where WAL was seen to end, for as long as replay has not come that far. Oldest first.
    std::deque<Sighting> m_unreplayed;
    /// Until replay has passed a sighting, the oldest WAL that waits is from before the watch began.
    bool m_hasPassedOne = false;
    /// When it was last seen streaming, or else first seen at all.
    std::optional<Instant> m_heardAt;
};

/// Empty if the standby's rows are current, or nothing shows that they are not.
QString whyJobsAreOld(const Replay& replay);

} // namespace qs
