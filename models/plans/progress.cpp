#include "models/plans/progress.h"

#include "models/figures/format.h"

namespace qs {

QString Progress::text() const
{
    QString line = say("%1 of %2: %3", std::min(stepsDone + 1, stepCount), stepCount, step);
    if (!phase.isEmpty())
        line += fraction ? say(" (%1, %2%)", phase, qRound(*fraction * 100)) : say(" (%1)", phase);
    return waitingFor.isEmpty() ? line : line + ", waiting for " + waitingFor;
}

} // namespace qs
