#pragma once

#include "models/libraries/boringnode/sqltables.h"
#include "models/stores/sql/readers/statusreader.h"

namespace qs {

/// Puts the schedules into a table's schema, with a periodic task if one is overdue.
void addSchedules(const Reading<BoringnodeState>& state, TableStats& stats, std::vector<BlindSpot>& blindSpots);

/// Reads the schedules that lie beside a table of jobs, on any SQL store.
class ScheduleReader : public LibraryReader
{
public:
    explicit ScheduleReader(const QueueTable& table)
        : m_dialect(table.dialect), m_schema(sqlOf(table.dialect).hasSchemasAndZones ? table.schema : QString())
    {
    }

    void prepare(Round& round, const Changes& changes) override;
    void complete(TableStats& stats, std::vector<BlindSpot>& blindSpots) const override;

private:
    Dialect m_dialect;
    QString m_schema;
    PacedQuery<std::vector<SqlTable>> m_tables{Purpose::Detail, 2s, 0.1};
    PacedQuery<BoringnodeState> m_state{Purpose::Detail, 2s};
};

} // namespace qs
