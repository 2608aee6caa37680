#pragma once

#include "models/config/proposal.h"
#include "models/figures/jobs.h"
#include "models/figures/sample.h"
#include "models/monitor/source.h"
#include "models/remote/protocol.h"
#include "models/threads/thread.h"

#include <functional>
#include <memory>
#include <vector>

namespace qs {

/// A one-off read of a source, on a thread and a connection of its own. Destroying it cancels it and drops its answer.
using SourceRequest = std::unique_ptr<Thread>;

/// Runs on the thread that made the request. The error is empty if the read worked.
template <typename T>
using ResultHandler = std::function<void(const T& result, const QString& error)>;

/// Answers after each step of the search, too.
[[nodiscard]] SourceRequest requestJobs(const Source& source, const std::vector<SystemDescription>& systems,
                                        const JobSearch& search, ResultHandler<JobMatches> answer);
[[nodiscard]] SourceRequest requestJob(const Source& source, const std::vector<SystemDescription>& systems,
                                       const JobRef& job, bool withPayload, ResultHandler<JobDetail> answer);
[[nodiscard]] SourceRequest requestOtherTables(const Source& source, const std::vector<SystemDescription>& systems,
                                               ResultHandler<std::vector<Proposal>> answer);

/// Polls a source that is not watched yet. A failure to connect is part of the sample.
[[nodiscard]] SourceRequest requestConnectionTest(const Source& source, const std::vector<SystemDescription>& systems,
                                                  ResultHandler<Sample> answer);
[[nodiscard]] SourceRequest requestServeTest(const Source& source, ResultHandler<SourceList> answer);
/// Polls only the table of a description that is not saved yet.
[[nodiscard]] SourceRequest requestTablePreview(const Source& source, const Proposal& proposal,
                                                ResultHandler<Sample> answer);

} // namespace qs
