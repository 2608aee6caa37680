#pragma once

#include "models/figures/jobs.h"

#include <functional>
#include <stop_token>

namespace qs {

using MatchSink = std::function<void(const JobMatches&)>;

/// Looks for jobs in one store, read-only and in short steps. It blocks, so never use it on the GUI thread.
class JobFinder
{
public:
    virtual ~JobFinder() = default;

    /// Tells the sink what it has after each step. A stop or the time limit leaves the result incomplete.
    virtual JobMatches search(const JobSearch& search, const std::stop_token& stop, const MatchSink& sink) = 0;
    /// Throws an Error if the job is gone.
    virtual JobDetail detail(const JobRef& job, bool withPayload) = 0;
};

} // namespace qs
