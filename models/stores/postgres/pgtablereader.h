#pragma once

#include "models/stores/postgres/counting/pgcounter.h"
#include "models/stores/postgres/counting/timedpages.h"
#include "models/stores/postgres/health/arrivalreader.h"
#include "models/stores/postgres/health/causereader.h"
#include "models/stores/postgres/health/consumertracker.h"
#include "models/stores/postgres/health/indexreader.h"
#include "models/stores/postgres/health/readloadmeter.h"
#include "models/stores/sourcereader.h"
#include "models/stores/sql/tablereader.h"

namespace qs {

/// All that is read of one queue table on PostgreSQL, beside its counters.
class PgTableReader : public TableReader
{
public:
    PgTableReader(const QueueTable& table, const ReadSetup& setup);

    struct Context {
        Changes own;
        Changes related;
        bool countsJobs = true;
        bool countsOwnReads = true;
        bool readsDetails = true;
    };
    void prepare(Round& round, const Context& context);
    /// Once in a poll: completes the table's statistics, and adds its queues.
    TableFigures figures(TableStats counters, const Sample& server, Instant now, std::vector<BlindSpot>& blindSpots);

    void update(const QueueTable& table) override;
    TableSql describe() const override;
    const PgCounter& counter() const { return m_counter; }
    bool areIndexesLocked() const { return m_indexes.wasLocked(); }
    ConsumerTracker& consumers() { return m_consumers; }
    const ConsumerTracker& consumers() const { return m_consumers; }

private:
    QString m_wantedIndex;
    const PgCounter& m_counter;
    TimedPages m_timedPages;
    ArrivalReader m_arrivals;
    IndexReader m_indexes;
    CauseReader m_causes;
    ConsumerTracker m_consumers;
    ReadLoadMeter m_readLoad;
    bool m_countsJobs = true;
    bool m_countsOwnReads = true;
    /// Of the poll before.
    TableStats m_counters;
};

} // namespace qs
