#pragma once

#include "models/stores/growthmeter.h"
#include "models/stores/pacedquery.h"
#include "models/stores/postgres/health/serverreader.h"

namespace qs {

/// Reads what the whole server can run out of: transaction ids, multixacts, the NOTIFY queue, and room for WAL.
/// Each has a batch of its own, so a refusal costs only that figure. It takes no table lock.
class GaugeReader
{
public:
    void prepare(Round& round, const ServerReader& server);
    void complete(ServerHealth& health, std::vector<BlindSpot>& blindSpots);

private:
    struct Followed {
        PacedQuery<DbRows> query;
        GrowthMeter meter;
    };

    static Reading<FreezeAge> ageOf(Followed& followed, GaugeKind kind);
    Reading<Gauge> notifyQueue();
    Reading<std::vector<SlotWal>> slotWal();

    Followed m_transactionIds{PacedQuery<DbRows>{Purpose::Detail, 4s, 0.02}};
    Followed m_multixacts{PacedQuery<DbRows>{Purpose::Detail, 4s, 0.01}};
    Followed m_notifyQueue{PacedQuery<DbRows>{Purpose::Detail, 2s, 0.01}, GrowthMeter(10min)};
    PacedQuery<DbRows> m_slots{Purpose::Detail, 2s, 0.01};
    QHash<QString, GrowthMeter> m_slotMeters;
};

} // namespace qs
