#pragma once

#include "models/presenters/overview.h"
#include "models/presenters/table.h"
#include "models/rules/capacity.h"

#include <QJsonObject>

namespace qs {

/// "≈3.8", "≥0.4" or "?".
QString formatSlots(const Reading<double>& figure);

/// The large figures of one queue, which is null where none is shown.
std::vector<FigureCard> capacityCards(const Capacity& capacity, const QueueStats* queue);

/// A sentence on what becomes of the backlog with that many of the workload's units.
QString clearingSentence(const Capacity& capacity, double units);

/// What that sentence takes for granted; may be empty.
QString clearingCaveat(const Capacity& capacity);

/// The units at work now; empty if that is not known.
std::optional<double> presentUnits(const Capacity& capacity);

/// The key of a queue's row.
QString capacityRowKey(const QueueId& queue);

/// Those that are short of slots first. The capacities are those of the sample's queues.
Table capacityTable(const Sample& sample, const std::vector<Capacity>& capacities);

QJsonObject capacityJson(const Capacity& capacity);

} // namespace qs
