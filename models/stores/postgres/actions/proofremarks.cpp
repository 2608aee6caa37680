#include "models/stores/postgres/actions/proofremarks.h"

namespace qs {

QString remarkOn(ProofFigure figure, double before, double after)
{
    constexpr double fewBuffers = 100;
    constexpr double shortFetchSeconds = 0.005;
    if (figure == ProofFigure::DrainRate ? after >= before : after <= before)
        return {};
    switch (figure) {
    case ProofFigure::Buffers:
        return after <= fewBuffers
                   ? "More than before, but too few to slow a fetch."
                   : "Worse than before. Compare the two plans, and watch whether the fetch stays slow.";
    case ProofFigure::FetchTime:
        return after <= shortFetchSeconds
                   ? "Slower than before, but a time this short varies from run to run."
                   : "Slower than before. If the buffers did not rise too, the server was busier.";
    case ProofFigure::DrainRate:
        return "Lower than before. It is measured for under a second, so watch the chart before you judge.";
    case ProofFigure::IndexSize:
        return "Larger than before: a new index takes space, and so do new jobs.";
    case ProofFigure::DeadTuples:
        return "More than before: the workers have made new ones, or something holds the xmin horizon.";
    case ProofFigure::HorizonAge:
        return "Older than before: something still holds the horizon. The Sessions page lists the holders.";
    case ProofFigure::LockWaiters:
        return "More than before: another session holds a lock that they need.";
    case ProofFigure::Other:
        break;
    }
    return {};
}

} // namespace qs
