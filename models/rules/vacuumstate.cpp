#include "models/rules/vacuumstate.h"

#include "models/sample/format.h"

namespace qs {

VacuumState vacuumStateOf(const PartitionStats& partition, const ServerInfo& server)
{
    if (partition.vacuum)
        return VacuumState::Running;
    if (!server.autovacuumOn)
        return VacuumState::OffForServer;
    if (!partition.autovacuumEnabled)
        return VacuumState::OffForTable;
    if (partition.deadTuples <= partition.vacuumThreshold)
        return partition.deadTuples > std::max<qint64>(partition.liveTuples, 1000) ? VacuumState::ThresholdTooHigh
                                                                                   : VacuumState::NotDue;
    if (server.autovacuumWorkersBusy >= server.autovacuumWorkers)
        return VacuumState::WorkersBusy;
    return server.autovacuumNap > 5min ? VacuumState::RareRounds : VacuumState::Due;
}

QString describeVacuumState(VacuumState state, const PartitionStats& partition, const ServerInfo& server)
{
    switch (state) {
    case VacuumState::NotDue:
        return say("not due: %1 more dead tuples to go",
                   formatCount(partition.vacuumThreshold - partition.deadTuples + 1));
    case VacuumState::Running: {
        const VacuumProgress progress = partition.vacuum.value_or(VacuumProgress());
        QString text = "vacuum is running";
        if (progress.runningFor)
            text += " for " + formatDuration(*progress.runningFor);
        if (progress.fractionScanned)
            text += say(" (%1, %2% scanned)", progress.phase, qRound(*progress.fractionScanned * 100));
        return text;
    }
    case VacuumState::Due:
        return say("due: autovacuum looks every %1", formatDuration(server.autovacuumNap));
    case VacuumState::OffForServer:
        return "autovacuum is off for the server";
    case VacuumState::OffForTable:
        return "autovacuum is off for the table";
    case VacuumState::WorkersBusy:
        return say("all %1 autovacuum workers are busy", server.autovacuumWorkers);
    case VacuumState::RareRounds:
        return say("autovacuum looks only every %1", formatDuration(server.autovacuumNap));
    case VacuumState::ThresholdTooHigh:
        break;
    }
    return say("its autovacuum threshold of %1 is too high for a queue", formatCount(partition.vacuumThreshold));
}

const PartitionStats* deadestPartition(const TableStats& table)
{
    const auto found = std::max_element(table.partitions.begin(), table.partitions.end(),
                                        [](const auto& a, const auto& b) { return a.deadTuples < b.deadTuples; });
    return found == table.partitions.end() ? nullptr : &*found;
}

bool outlastedAutovacuum(const History& history, const TableStats& table)
{
    const Sample& sample = history.latest();
    const PartitionStats* worst = deadestPartition(table);
    if (!sample.server.isKnown() || !worst)
        return false;
    const Instant since = sample.at - std::min<Seconds>(sample.server->autovacuumNap * 2 + 10s, 10min);
    const auto points = history.series(Metric::DeadTuples, {.table = table.name}).recent(since);
    if (points.empty() || points.front().at > since)
        return false;
    float peak = 0;
    for (const Point& point : points) {
        if (point.high < peak * 0.7F || point.high <= static_cast<float>(worst->vacuumThreshold))
            return false;
        peak = std::max(peak, point.high);
    }
    return true;
}

std::vector<HorizonHolder> lastingHolders(const Sample& sample, Seconds atLeast)
{
    std::vector<HorizonHolder> holders = sample.horizon.valueOr({}).holders;
    std::erase_if(holders, [&](const HorizonHolder& holder) {
        // A writer's own id makes it one transaction old before anyone else has written.
        const bool writer = holder.kind == HolderKind::PreparedTransaction ||
                            (holder.session && holder.session->xidAge == holder.xidAge);
        return holder.heldFor < atLeast || holder.xidAge <= (writer ? 1 : 0);
    });
    return holders;
}

} // namespace qs
