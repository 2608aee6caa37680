#include "models/presenters/workertable.h"

namespace qs {

Table workerTable(const Sample& sample)
{
    Table table{{"Worker", "Table", "Connections", "Since fetch", "Since enqueue", "Since heartbeat", "Known from"},
                {},
                "No session is seen fetching jobs"};
    for (const TableStats& stats : sample.tables) {
        if (!stats.consumers.isKnown())
            table.whenEmpty = "Workers cannot be seen: " + stats.consumers.reason();
        for (const Consumer& worker : stats.consumers.valueOr({})) {
            table.rows.push_back(
                {stats.name + '/' + worker.name,
                 {worker.heartbeatMissed ? Cell(Health::Warning, worker.name) : Cell(worker.name), stats.name,
                  qint64(worker.connections), worker.sinceFetch, worker.sinceEnqueue, worker.sinceHeartbeat,
                  worker.sinceHeartbeat ? say("%1's registry: %2", stats.system, worker.queues)
                                        : QString(worker.listens ? "LISTEN" : "sessions")}});
        }
    }
    return table;
}

} // namespace qs
