#pragma once

#include "models/stores/postgres/discovery.h"
#include "models/stores/postgres/question.h"

#include <map>
#include <span>

namespace qs {

/// Asks a table the questions that explain a backlog. Each is asked only when it has something to explain.
class CauseReader
{
public:
    void read(PgConnection& connection, const QueueTable& table, bool scannable, std::span<QueueStats> queues,
              TableStats& stats, std::vector<BlindSpot>& blindSpots);

private:
    void readFetches(PgConnection& connection, const QueueTable& table, std::span<QueueStats> queues);
    void readLibraryState(PgConnection& connection, const QueueTable& table, TableStats& stats);

    std::vector<RelationId> m_partitions;
    std::vector<RelationId> m_validIndexes;
    Question<std::vector<IndexStats>> m_indexes = decltype(m_indexes)::seldom(0.002, 3s);
    Question<std::map<QString, FetchCost>> m_fetches{0.003, 2s, 2000};
    Question<SchemaState> m_schema = decltype(m_schema)::seldom(0.001, 2s);
    Question<DbRows> m_groups{0.002, 2s, 500};
    Question<DbRows> m_held{0.002, 2s, 200};
    Question<DbRows> m_errors{0.001, 3s, 500};
    Question<std::vector<PeriodicTask>> m_periodicTasks = decltype(m_periodicTasks)::seldom(0.001, 3s);
    Question<std::vector<Consumer>> m_registry = decltype(m_registry)::seldom(0.001, 2s);
};

} // namespace qs
