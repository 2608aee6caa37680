#pragma once

#include "models/figures/tablesql.h"
#include "models/stores/postgres/counting/pgcounter.h"
#include "models/stores/postgres/health/causereader.h"
#include "models/stores/postgres/health/consumertracker.h"
#include "models/stores/postgres/health/indexreader.h"
#include "models/stores/postgres/health/readloadmeter.h"
#include "models/stores/sql/readers/attemptreader.h"
#include "models/stores/sql/readers/blockedreader.h"
#include "models/stores/sql/readers/clockreader.h"
#include "models/stores/sql/readers/registryreader.h"
#include "models/stores/sql/readers/sidetables.h"
#include "models/stores/sql/readers/statusreader.h"
#include "models/stores/sql/readers/timesreader.h"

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
    bool areIndexesLocked() const { return m_indexes.wasLocked(); }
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
