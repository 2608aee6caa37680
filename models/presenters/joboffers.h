#pragma once

#include "models/plans/plan.h"

namespace qs {

/// An operation as a button offers it.
struct JobOffer {
    ActionRequest request;
    /// Why it cannot be chosen; empty if it can.
    QString refusal;
    /// The refusal will not pass with another search: the system has no such operation.
    bool isLacking = false;
};

/// For the picked jobs, or with none for all that match. Pause and Resume are for the filter's queue.
JobOffer offerOf(JobOperation operation, const JobFilter& filter, const JobMatches& matches,
                 const std::vector<JobRef>& picked);
/// For one job, where its state allows that.
JobOffer offerForJob(JobOperation operation, const Job& job, const JobMatches& matches);

} // namespace qs
