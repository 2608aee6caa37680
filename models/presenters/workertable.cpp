#include "models/presenters/workertable.h"

namespace qs {

Table workerTable(const Sample& sample)
{
    Table table{
        {"Worker", "Table", "Queues", "Connections", "Since fetch", "Since enqueue", "Since heartbeat", "Known from"},
        {},
        "No session is seen fetching jobs"};
    for (const TableStats& stats : sample.tables) {
        if (!stats.consumers.isKnown())
            table.whenEmpty = "Workers cannot be seen: " + stats.consumers.reason();
        for (const Consumer& worker : stats.consumers.valueOr({})) {
            table.rows.push_back(
                {stats.name + '/' + worker.name,
                 {worker.heartbeatMissed ? Cell(Health::Warning, worker.name) : Cell(worker.name), stats.name,
                  worker.queues.isEmpty() ? "?" : worker.queues,
                  worker.connections > 0 ? Cell(qint64(worker.connections)) : Cell(), worker.sinceFetch,
                  worker.sinceEnqueue, worker.sinceHeartbeat,
                  worker.origin != Consumer::Sessions ? say("%1's registry", stats.system)
                                                      : QString(worker.listens ? "LISTEN" : "sessions")}});
        }
    }
    return table;
}

} // namespace qs
