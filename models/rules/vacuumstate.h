#pragma once

#include "models/figures/holders.h"
#include "models/history/history.h"
#include "models/rules/finding.h"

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

/// What ending it would free.
QString describeRelease(const HorizonHolder& holder, const Horizon& horizon);

/// What to do about it, as whole sentences.
QString releaseAdvice(const HorizonHolder& holder);

/// False where there is no holder.
bool isHeldOnlyByBackups(const std::vector<HorizonHolder>& holders);

/// Notes a subject that cannot be judged, with the figure that is missing. The first reason given is the one kept.
void markUnknown(Outcome& outcome, const Subject& subject, const QString& figure, const QString& reason);
/// On a standby, adds that what matters happens on the primary. The rule's own alerts can still close.
Outcome doubtedOnStandby(const Sample& sample, Outcome outcome);

} // namespace qs
