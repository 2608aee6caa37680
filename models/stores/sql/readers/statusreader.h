#pragma once

#include "models/stores/libraryhooks.h"
#include "models/stores/sql/queuetable.h"
#include "models/stores/sql/recurring/recurringjobreader.h"
#include "models/stores/sql/recurring/retentionreader.h"

namespace qs {

/// Runs a description's queries about the library's own state: its schema, periodic work, schedules and pruning.
class StatusReader
{
public:
    explicit StatusReader(std::unique_ptr<LibraryReader> library) : m_library(std::move(library)) {}

    void prepare(Round& round, const QueueTable& table, const Changes& changes);
    void complete(const QueueTable& table, TableStats& stats, Instant now, std::vector<BlindSpot>& blindSpots);
    /// Whoever has just changed the schema is waiting to see what came of it.
    void hurry() { m_schema.hurry(); }

private:
    std::unique_ptr<LibraryReader> m_library;
    PacedQuery<SchemaState> m_schema{Purpose::Detail, 2s};
    PacedQuery<std::vector<PeriodicTask>> m_scheduler{Purpose::Detail, 3s};
    PacedQuery<std::vector<PeriodicTask>> m_supervisor{Purpose::Detail, 3s};
    RecurringJobReader m_recurringJobs;
    RetentionReader m_retention;
};

/// Notes a query's failure as a blind spot.
void noteFailure(const Pacer& query, const QString& what, const QueueTable& table, std::vector<BlindSpot>& blindSpots);

} // namespace qs
