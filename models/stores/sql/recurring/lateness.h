#pragma once

#include "models/figures/tablestats.h"
#include "models/stores/sql/recurring/cron.h"

namespace qs {

/// What past runs say of a schedule whose expression is not stored.
struct RunPattern {
    qint64 runs = 0;
    Seconds usualGap{};
    Seconds longestGap{};
    /// From the first run on record to the last.
    Seconds span{};
};

/// One row of a description's `schedule_list`; docs/libraries.md says what each column means.
struct ScheduleFacts {
    /// Not judged yet.
    RecurringJob job;
    bool isPaused = false;
    Cron::Flavor flavor = Cron::Flavor::CronParser;
    std::optional<Seconds> sinceChange;
    /// A run further back than this may have been deleted. Empty where none after the last can have been.
    std::optional<Seconds> kept;
    /// How long a run that was triggered has waited to become a job.
    std::optional<Seconds> waiting;
    QString note;
    RunPattern pattern;
};

/// Says of each schedule whether it is late. `now` is the server's time at which the facts were read. A scheduler's
/// `silentFor` is how long before that it is known not to have run.
std::vector<RecurringJob> judgeSchedules(const std::vector<ScheduleFacts>& schedules,
                                         const std::vector<PeriodicTask>& schedulers, Instant now);

} // namespace qs
