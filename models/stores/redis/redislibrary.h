#pragma once

#include "models/figures/jobs.h"
#include "models/figures/sample.h"
#include "models/stores/pacedquery.h"
#include "models/stores/redis/redisconnection.h"

namespace qs {

inline const QString whyNoOperationsInRedis =
    "In Redis, only the library's own workers can change a job safely, so Queuescope offers no operation there.";

Batch batchOf(const std::vector<QStringList>& commands);

/// Reads one library's queues. Like any reader, it does no I/O.
class RedisQueues
{
public:
    virtual ~RedisQueues() = default;

    /// The server's time is empty until it has been read in this poll.
    virtual void prepare(Round& round, std::optional<qint64> nowMs) = 0;
    virtual bool isStarting() const = 0;
    /// Adds its table, queues and blind spots.
    virtual void complete(Sample& sample, Instant now) = 0;
};

/// Reads one library's jobs, a page at a time. It throws an Error.
class RedisJobs
{
public:
    virtual ~RedisJobs() = default;

    /// As in QueueId.
    virtual QString table() const = 0;
    virtual QStringList queues(const std::stop_token& stop) = 0;
    /// Where in a payload the application's own data is.
    virtual std::vector<FieldPath> arguments() const = 0;
    virtual qint64 jobsIn(const QString& queue) = 0;
    /// The cursor begins at "0", and is "0" again after the last page.
    virtual std::vector<JobDetail> page(const QString& queue, QString& cursor) = 0;
    /// Empty if it is gone.
    virtual std::vector<JobDetail> byId(const QString& queue, const QString& id) = 0;
};

/// A library that keeps its jobs in Redis. One database can hold several.
struct RedisLibrary {
    std::unique_ptr<RedisQueues> (*queues)(const Endpoint&) = nullptr;
    std::unique_ptr<RedisJobs> (*jobs)(RedisConnection&, const Endpoint&) = nullptr;
};

} // namespace qs
