#pragma once

#include "models/jobs/jobfinder.h"
#include "models/libraries/boringnode/redisstore.h"

namespace qs {

/// Finds the jobs of @boringnode/queue in Redis, by scanning each queue's hash of jobs a page at a time.
class RedisJobFinder : public JobFinder
{
public:
    RedisJobFinder(const Endpoint& endpoint, const std::stop_token& stop);

    JobMatches search(const JobSearch& search, const std::stop_token& stop, const MatchSink& sink) override;
    JobDetail detail(const JobRef& job, bool withPayload) override;

private:
    QString key(const QString& queue, const char* part) const;
    QStringList queuesOf(const JobFilter& filter, const std::stop_token& stop);
    /// Takes ids, each followed by its job's JSON. A job that is gone is left out.
    std::vector<JobDetail> describe(const QString& queue, const QStringList& idsAndJobs);
    std::vector<JobDetail> readById(const QString& queue, const QStringList& ids);

    RedisConnection m_redis;
    QString m_prefix;
};

} // namespace qs
