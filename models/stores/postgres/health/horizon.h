#pragma once

#include "models/figures/sample.h"
#include "models/stores/result.h"

namespace qs {

/// Works out who holds the xmin horizon, and for how long each has.
class HorizonTracker
{
public:
    /// The sessions are those of `sessionRows`, in order; the others are rows of `name`, `xid` and `xid_age`.
    Reading<Horizon> update(const Reading<std::vector<Session>>& sessions, const DbRows& sessionRows,
                            const std::vector<std::pair<HolderKind, Answer>>& others,
                            std::vector<BlindSpot>& blindSpots);

private:
    /// When each holder was first seen at its present transaction id.
    QHash<QString, Instant> m_heldSince;
};

} // namespace qs
