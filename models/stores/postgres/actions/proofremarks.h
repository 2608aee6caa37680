#pragma once

#include <QString>

namespace qs {

/// The figures of a proof that can get worse.
enum class ProofFigure { Other, Buffers, FetchTime, DrainRate, IndexSize, DeadTuples, HorizonAge, LockWaiters };

/// What to make of a figure that got worse; empty for one that did not.
QString remarkOn(ProofFigure figure, double before, double after);

} // namespace qs
