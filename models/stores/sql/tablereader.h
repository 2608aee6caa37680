#pragma once

#include "models/stores/mysql/fetchreader.h"
#include "models/stores/sql/readers/attemptreader.h"
#include "models/stores/sql/readers/blockedreader.h"
#include "models/stores/sql/readers/clockreader.h"
#include "models/stores/sql/readers/queuereader.h"
#include "models/stores/sql/readers/registryreader.h"
#include "models/stores/sql/readers/sidetables.h"
#include "models/stores/sql/readers/statusreader.h"
#include "models/stores/sql/readers/timesreader.h"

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
    bool isLocked() const { return m_queues.counter().isLocked(); }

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
