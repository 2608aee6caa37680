#pragma once

#include "models/figures/jobs.h"
#include "models/presenters/table.h"
#include "models/rules/capacity.h"

namespace qs {

/// Follows the running jobs from one search to the next. A list does not say when a job started, so one that is new in
/// it is dated by the search before, and only the others need a read of their own.
class RunningJobs
{
public:
    /// The matches of a search for running jobs that took this time.
    void take(const JobMatches& matches, TimeRange searched);
    /// The oldest job whose start has to be read; empty if there is none.
    std::optional<JobRef> nextToDate() const;
    /// With no time if it could not be read.
    void date(const JobRef& job, std::optional<Instant> startedAt);

    /// The job of a row; empty if it is no longer listed.
    std::optional<JobRef> jobOf(const QString& rowKey) const;
    /// The longest first, as of the last search. A kind's usual run comes from `earlier`, or else from the present.
    Table table(const Sample& sample, const std::vector<Capacity>& capacities, const TimesByKind& earlier) const;

private:
    struct Entry {
        Job job;
        /// It started between these two.
        std::optional<Instant> earliest;
        Instant latest;
        bool wasRead = false;
    };

    /// Oldest first.
    std::vector<Entry> m_entries;
    /// When the last search began, if it listed every running job.
    std::optional<Instant> m_wholeListAt;
    Instant m_listedAt;
};

} // namespace qs
