#pragma once

#include "models/stores/pacedquery.h"
#include "models/stores/postgres/health/arrivalreader.h"
#include "models/stores/sql/queuetable.h"
#include "models/stores/sql/recurring/recurringjobreader.h"
#include "models/stores/sql/recurring/retentionreader.h"

namespace qs {

/// Reads what of a library's state its description has no words for.
class LibraryReader
{
public:
    virtual ~LibraryReader() = default;
    virtual void prepare(Round& round, const Changes& changes) = 0;
    /// Adds to the table's schema and periodic tasks.
    virtual void complete(TableStats& stats, std::vector<BlindSpot>& blindSpots) const = 0;
};

/// Gives null for a table that needs none.
using LibraryReaders = std::function<std::unique_ptr<LibraryReader>(const QueueTable&)>;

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
    ArrivalReader m_arrivals;
};

/// Notes a query's failure as a blind spot.
void noteFailure(const Pacer& query, const QString& what, const QueueTable& table, std::vector<BlindSpot>& blindSpots);

} // namespace qs
