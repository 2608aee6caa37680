#pragma once

#include "models/figures/tablesql.h"
#include "models/stores/sql/explaining/mixreader.h"
#include "models/stores/sql/readers/attemptreader.h"
#include "models/stores/sql/readers/blockedreader.h"
#include "models/stores/sql/readers/clockreader.h"
#include "models/stores/sql/readers/registryreader.h"
#include "models/stores/sql/readers/sidetables.h"
#include "models/stores/sql/readers/statusreader.h"
#include "models/stores/sql/readers/timesreader.h"

namespace qs {

/// What is read of a queue table on every SQL store. A store's own reader says when, and adds what only it can see.
class TableReader
{
public:
    TableReader(QueueTable table, std::unique_ptr<JobCounter> counter, const LibraryHooks& libraries);
    virtual ~TableReader() = default;

    const QueueTable& table() const { return m_table; }
    /// Takes what has changed about a table that is read like this one.
    virtual void update(const QueueTable&) {}
    /// What its description says, as SQL for the user to paste.
    virtual TableSql describe() const
    {
        return {.pieces = {{"table", m_table.reference}}, .operations = m_table.operations};
    }
    bool hasStarted() const { return !m_table.readable || m_queues.counter().hasStarted(); }
    bool isLocked() const { return m_queues.counter().isLocked(); }

protected:
    /// The errors of the failed jobs, if there are any and `canFind` them at a bearable cost.
    void prepareErrors(Round& round, const Changes& changes, std::span<const QueueStats> queues, bool canFind,
                       std::function<Query<DbRows>()> make);
    /// The queues, with their counts.
    TableFigures counted(TableStats stats, Instant now, std::vector<BlindSpot>& blindSpots);
    void addDetails(TableFigures& figures, Instant now, std::vector<BlindSpot>& blindSpots);

    QueueTable m_table;
    QueueReader m_queues;
    StatusReader m_status;
    RegistryReader m_registry;
    BlockedReader m_blocked;
    ClockReader m_clock;
    AttemptReader m_attempts;
    TimesReader m_times;
    MixReader m_mix;
    PacedQuery<DbRows> m_errors{Purpose::Detail, 3s, 0.1};
};

} // namespace qs
