#pragma once

#include "models/explain/scope.h"
#include "models/figures/observation.h"

namespace qs {

/// What sets the waiting, running or failing jobs of some queues apart from the usual mix, the most telling first.
std::vector<Observation> makeUpOf(std::span<const QueueStats* const> queues, JobSample JobMix::*state);
/// A queue that has come to hold most of the slots that its table's queues share.
std::optional<Observation> slotHolderOf(const Scope& scope);
/// The commonest error of a queue's latest failures, without its ids and addresses. Empty if none is known.
QString commonestErrorOf(const QueueStats& queue);

} // namespace qs
