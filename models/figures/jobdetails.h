#pragma once

#include "models/figures/units.h"

#include <array>
#include <optional>

namespace qs {

/// Jobs of one queue that wait for the same thing, or that are in the same unknown state.
struct JobGroup {
    qint64 jobs = 0;
    /// Of the oldest.
    Seconds waited{};
    QString exampleJob;
    /// As a phrase: `the concurrency key "account/77"`.
    QString waitsFor;
    /// As a clause: "no job holds it".
    QString status;
    /// What they wait for no longer exists, or will never end. Empty where that cannot be seen.
    std::optional<bool> isGone;
    /// The description's next step.
    QString advice;
};

/// One job that an alert may name.
struct NamedJob {
    QString id;
    QString kind;
    QString error;
    qint64 attempts = 0;
    /// Starts that recorded neither a result nor an error.
    qint64 unended = 0;
    /// It and the others of its queue that stand out in the same way.
    qint64 alike = 0;
    /// Since it started, for a running job.
    std::optional<Seconds> runningFor;
    QString worker;
    bool workerIsGone = false;
    /// The description's words: why it cannot be claimed, or what to do about it when it is stuck.
    QString remark;
};

/// What the attempts of a queue's unfinished jobs show.
struct Attempts {
    /// Retrying jobs that have failed three times or more.
    qint64 failedRepeatedly = 0;
    /// A retrying job with the commonest error.
    std::optional<NamedJob> retried;
    std::optional<NamedJob> mostRetried;
    std::optional<NamedJob> mostUnended;
    std::optional<NamedJob> unclaimable;
    /// So it cannot be why other jobs wait.
    bool fetchSkipsUnclaimable = false;
    /// The running job that is furthest past its limit.
    std::optional<NamedJob> stuck;
    std::optional<NamedJob> longestRunning;

    static constexpr std::array named{&Attempts::retried,     &Attempts::mostRetried, &Attempts::mostUnended,
                                      &Attempts::unclaimable, &Attempts::stuck,       &Attempts::longestRunning};
};

} // namespace qs
