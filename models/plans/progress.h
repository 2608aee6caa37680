#pragma once

#include "models/figures/units.h"

#include <functional>
#include <optional>

namespace qs {

struct Progress {
    int stepsDone = 0;
    int stepCount = 0;
    QString step;
    /// From pg_stat_progress_*.
    QString phase;
    std::optional<double> fraction;
    QString waitingFor;

    /// "3 of 52: Build job_i11 (building index, 40%), waiting for pid 7".
    QString text() const;
};

using ProgressSink = std::function<void(const Progress&)>;

class Cancellation : public Error
{
public:
    Cancellation() : Error("Cancelled.") {}
};

} // namespace qs
