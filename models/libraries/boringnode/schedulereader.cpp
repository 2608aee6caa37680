#include "models/libraries/boringnode/schedulereader.h"

namespace qs {

void addSchedules(const Reading<BoringnodeState>& state, TableStats& stats, std::vector<BlindSpot>& blindSpots)
{
    if (!state.isKnown()) {
        stats.schema = decltype(stats.schema)::unavailable(state.reason());
        stats.periodicTasks = decltype(stats.periodicTasks)::unavailable(state.reason());
        if (state.reason() != notReadReason)
            blindSpots.push_back({"the schedules", state.reason()});
        return;
    }
    SchemaState schema = stats.schema.valueOr({});
    schema.boringnode = state.value();
    stats.schema = {schema, Quality::Exact, state.readAt()};

    // They all wait for the same workers, so the first speaks for the rest.
    std::vector<PeriodicTask> tasks = stats.periodicTasks.valueOr({});
    const auto late =
        std::find_if(state->schedules.begin(), state->schedules.end(), [](auto& each) { return each.isOverdue(); });
    if (late != state->schedules.end())
        tasks.push_back({"schedule " + late->id, -late->nextRunIn.value_or(0s), late->allowedLateness()});
    stats.periodicTasks = {tasks, Quality::Exact, state.readAt()};
}

void ScheduleReader::prepare(Round& round, const Changes& changes)
{
    const size_t before = round.requests.size();
    m_tables.offer(round, {.commits = changes.commits}, [this] { return boringnodeTablesQuery(m_dialect); });
    if (round.requests.size() == before && m_tables.answer().isKnown())
        m_state.offer(round, {},
                      [this] { return boringnodeStateQuery(m_dialect, m_tables.answer().value(), m_schema); });
}

void ScheduleReader::complete(TableStats& stats, std::vector<BlindSpot>& blindSpots) const
{
    addSchedules(m_tables.answer().isKnown() ? m_state.answer()
                                             : Reading<BoringnodeState>::unavailable(m_tables.answer().reason()),
                 stats, blindSpots);
}

} // namespace qs
