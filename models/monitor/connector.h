#pragma once

#include "models/config/proposal.h"
#include "models/jobs/jobfinder.h"
#include "models/monitor/source.h"
#include "models/polling/poller.h"

namespace qs {

/// Pairs a source's kind of store with the session and the reader for it. Use it on one thread, never the GUI's.
Connector connectorFor(const Source& source, const std::vector<SystemDescription>& systems,
                       const std::stop_token& stop);

/// These connect, read and disconnect. They block, and throw an Error.
JobMatches searchJobs(const Source& source, const std::vector<SystemDescription>& systems, const JobSearch& search,
                      const std::stop_token& stop = {}, const MatchSink& sink = {});
JobDetail readJob(const Source& source, const std::vector<SystemDescription>& systems, const JobRef& job,
                  bool withPayload, const std::stop_token& stop = {});
std::vector<Proposal> readOtherTables(const Source& source, const std::vector<SystemDescription>& systems,
                                      const std::stop_token& stop = {});

} // namespace qs
