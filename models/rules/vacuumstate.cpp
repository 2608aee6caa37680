#include "models/rules/vacuumstate.h"

#include "models/figures/format.h"
#include "models/text/sqltext.h"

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

QString describeRelease(const HorizonHolder& holder, const Horizon& horizon)
{
    qint64 older = 0;
    qint64 next = 0;
    for (const HorizonHolder& other : horizon.holders) {
        // A brief statement only inherits its age, and will be gone in a moment.
        if (other.name == holder.name || other.heldFor < 1s)
            continue;
        if (other.xidAge >= holder.xidAge)
            ++older;
        else
            next = std::max(next, other.xidAge);
    }
    const QString freed =
        next == 0 ? "all that is held back" : "the rows of " + formatCount(holder.xidAge - next, "transaction");
    return older == 0 ? "ending it frees " + freed
                      : say("ending it frees nothing alone; with the %1 at least as old, %2",
                            formatCount(older, "other"), freed);
}

QString releaseAdvice(const HorizonHolder& holder)
{
    if (isBackup(holder))
        return "Let the backup finish. Vacuum can then remove the dead rows.";
    if (holder.session && holder.session->isStuckListener())
        return say("Its client has stopped reading the notifications that it listens for, and has no transaction to "
                   "commit. Restart that client, or end %1. Then vacuum.",
                   holder.name);
    switch (holder.kind) {
    case HolderKind::Transaction:
        return say("Have its owner commit, or end %1. Then vacuum.", holder.name);
    case HolderKind::Query:
        return say("Let the query of %1 finish, or cancel it. Then vacuum.", holder.name);
    case HolderKind::PreparedTransaction:
        return say(
            "Ask its transaction manager how it should end, then run COMMIT PREPARED %1; or ROLLBACK PREPARED %1;",
            quoteLiteral(holder.name));
    case HolderKind::ReplicationSlot:
        return say("Bring its replica back. If that is gone for good, run SELECT pg_drop_replication_slot(%1);",
                   quoteLiteral(holder.name));
    case HolderKind::StandbyFeedback:
        break;
    }
    return "End the long query on that standby, or turn its hot_standby_feedback off.";
}

bool isHeldOnlyByBackups(const std::vector<HorizonHolder>& holders)
{
    return !holders.empty() && std::all_of(holders.begin(), holders.end(), isBackup);
}

void markUnknown(Outcome& outcome, const Subject& subject, const QString& figure, const QString& reason)
{
    outcome.unknown.push_back(subject);
    if (outcome.whyUnknown.isEmpty())
        outcome.whyUnknown =
            say("cannot see %1: %2", figure, reason.isEmpty() ? "there is no recent, exact reading" : reason);
}

Outcome doubtedOnStandby(const Sample& sample, Outcome outcome)
{
    if (sample.server.isKnown() && sample.server->isStandby)
        markUnknown(outcome, {"primary"}, "the primary's sessions", "this is a standby");
    return outcome;
}

} // namespace qs
