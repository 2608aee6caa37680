#pragma once

#include "models/history/history.h"

namespace qs {

/// Why a table's dead tuples are, or are not, about to be removed.
enum class VacuumState {
    NotDue,
    Running,
    /// Past its threshold; autovacuum will come on its next round.
    Due,
    OffForServer,
    OffForTable,
    WorkersBusy,
    RareRounds,
    ThresholdTooHigh,
};

VacuumState vacuumStateOf(const PartitionStats& partition, const ServerInfo& server);
QString describeVacuumState(VacuumState state, const PartitionStats& partition, const ServerInfo& server);

/// The partition with the most dead tuples; null for a table without any partition.
const PartitionStats* deadestPartition(const TableStats& table);

/// Whether the table has been watched for two autovacuum rounds without its dead tuples falling.
bool outlastedAutovacuum(const History& history, const TableStats& table);

QString describeHolder(const HorizonHolder& holder);
/// What ending it would free.
QString describeRelease(const HorizonHolder& holder, const Horizon& horizon);

/// Holders that have stayed put while others wrote, oldest first.
std::vector<HorizonHolder> lastingHolders(const Sample& sample, Seconds atLeast);

} // namespace qs
