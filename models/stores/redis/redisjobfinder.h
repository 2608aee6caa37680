#pragma once

#include "models/jobs/jobfinder.h"
#include "models/stores/redis/redislibrary.h"
#include "models/stores/sourcereader.h"

namespace qs {

/// Searches the jobs of every library in Redis, which cannot filter them itself.
class RedisJobFinder : public JobFinder
{
public:
    /// The session is a RedisConnection.
    RedisJobFinder(std::unique_ptr<StoreSession> session, const Endpoint& endpoint, const ReadSetup& setup);

    JobMatches search(const JobSearch& search, const std::stop_token& stop, const MatchSink& sink) override;
    JobDetail detail(const JobRef& job, bool withPayload) override;

private:
    std::unique_ptr<StoreSession> m_session;
    std::vector<std::unique_ptr<RedisJobs>> m_libraries;
};

} // namespace qs
