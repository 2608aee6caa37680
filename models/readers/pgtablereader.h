#pragma once

#include "models/readers/health/postgres/causereader.h"
#include "models/readers/health/postgres/consumertracker.h"
#include "models/readers/health/postgres/indexreader.h"
#include "models/readers/health/postgres/readloadmeter.h"
#include "models/readers/jobs/attemptreader.h"
#include "models/readers/jobs/timesreader.h"
#include "models/readers/queues/blockedreader.h"
#include "models/readers/queues/clockreader.h"
#include "models/readers/queues/postgres/pgcounter.h"
#include "models/readers/queues/registryreader.h"
#include "models/readers/queues/sidetables.h"
#include "models/readers/queues/statusreader.h"
#include "models/sample/tablesql.h"

namespace qs {

/// All that is read of one queue table on PostgreSQL, beside its counters.
class PgTableReader
{
public:
    PgTableReader(const QueueTable& table, int serverVersion, std::unique_ptr<LibraryReader> library);

    struct Context {
        Changes own;
        Changes related;
        bool countsJobs = true;
        bool countsOwnReads = true;
        bool readsDetails = true;
    };
    void prepare(Round& round, const Context& context);
    /// Once in a poll: completes the table's statistics, and adds its queues.
    TableFigures figures(TableStats stats, const Sample& server, Instant now, std::vector<BlindSpot>& blindSpots);

    const QueueTable& table() const { return m_table; }
    /// Takes the partitions and indexes of a table that is read like this one.
    void update(const QueueTable& table);
    const PgCounter& counter() const { return *m_counter; }
    bool hasStarted() const { return !m_table.readable || m_counter->hasStarted(); }
    ConsumerTracker& consumers() { return m_consumers; }
    const ConsumerTracker& consumers() const { return m_consumers; }

private:
    PgTableReader(const QueueTable& table, std::unique_ptr<PgCounter> counter, std::unique_ptr<LibraryReader> library);

    QueueTable m_table;
    QString m_wantedIndex;
    PgCounter* m_counter;
    QueueReader m_queues;
    StatusReader m_status;
    RegistryReader m_registry;
    BlockedReader m_blocked;
    AttemptReader m_attempts;
    TimesReader m_times;
    ClockReader m_clock;
    IndexReader m_indexes;
    CauseReader m_causes;
    ConsumerTracker m_consumers;
    ReadLoadMeter m_readLoad;
    bool m_countsJobs = true;
    bool m_countsOwnReads = true;
    /// Of the poll before.
    TableStats m_counters;
};

TableSql describeSql(const QueueTable& table);

} // namespace qs
