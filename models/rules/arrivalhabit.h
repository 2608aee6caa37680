#pragma once

#include "models/figures/recurring.h"

namespace qs {

/// What a queue's past says of a time in which it got no job.
struct ArrivalHabit {
    enum Verdict {
        /// There is no sign that jobs should have come.
        Usual,
        /// It was steady until then, but this may be the end of a batch, a working day or a week.
        Doubtful,
        Stopped,
    };

    Verdict verdict = Usual;
    /// Of the last seven days: those whose same time is on record, and those among them on which jobs kept coming.
    int daysOnRecord = 0;
    int busyDays = 0;
    /// How long jobs had come without a pause; looked at only where no earlier day is on record.
    Seconds steadyFor{};
    double usualPerHour = 0;
};

ArrivalHabit habitDuring(const ArrivalProfile& profile, TimeRange silence);

} // namespace qs
