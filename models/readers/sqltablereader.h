#pragma once

#include "models/readers/health/mysql/fetchreader.h"
#include "models/readers/jobs/attemptreader.h"
#include "models/readers/jobs/timesreader.h"
#include "models/readers/queues/blockedreader.h"
#include "models/readers/queues/clockreader.h"
#include "models/readers/queues/queuereader.h"
#include "models/readers/queues/registryreader.h"
#include "models/readers/queues/sidetables.h"
#include "models/readers/queues/statusreader.h"

namespace qs {

/// All that is read about one queue table on MySQL or SQLite.
class SqlTableReader
{
public:
    SqlTableReader(QueueTable table, std::unique_ptr<LibraryReader> library);

    void prepare(Round& round, const Changes& changes);
    TableFigures figures(Instant now, std::vector<BlindSpot>& blindSpots);

    const QueueTable& table() const { return m_table; }
    bool hasStarted() const { return m_queues.counter().hasStarted(); }
    bool isLocked() const { return m_queues.counter().whyUnknown() == lockedReason; }

private:
    void prepareDetails(Round& round, const Changes& changes);

    QueueTable m_table;
    QueueReader m_queues;
    StatusReader m_status;
    RegistryReader m_registry;
    BlockedReader m_blocked;
    ClockReader m_clock;
    AttemptReader m_attempts;
    TimesReader m_times;
    MySqlFetchReader m_fetch;
    PacedQuery<DbRows> m_errors{Purpose::Detail, 4s, 0.03};
};

} // namespace qs
