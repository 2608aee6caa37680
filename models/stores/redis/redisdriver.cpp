#include "models/stores/redis/redisdriver.h"

#include "models/figures/joboperation.h"
#include "models/stores/redis/redisjobfinder.h"
#include "models/stores/redis/redisserver.h"

namespace qs {

namespace {

/// Asks for the server's time once, and lets each library read its own keys.
class RedisReader : public SourceReader
{
public:
    RedisReader(Endpoint endpoint, const ReadSetup& setup) : m_endpoint(std::move(endpoint))
    {
        for (const RedisLibrary* library : setup.libraries.inRedis)
            m_libraries.push_back(library->queues(m_endpoint));
    }

    void prepare(Round& round) override
    {
        m_time.offer(round, {}, [] {
            return Query<qint64>{{}, [](const Reply& reply) { return std::llround(reply.serverTime * 1000); }};
        });
        m_server.offer(round, {}, [this] { return redisServerQuery(m_endpoint); });
        for (const auto& library : m_libraries)
            library->prepare(round, m_time.ranIn(round) ? m_time.answer().ifKnown() : std::nullopt);
    }

    bool isStarting() const override { return std::ranges::any_of(m_libraries, &RedisQueues::isStarting); }

    Sample sample(Instant now) override
    {
        Sample sample{
            .server = m_server.answer(),
            .store = {.evidence = "", .noQueueHint = "if the library's keys have another prefix, give it as ?prefix="},
            .discovered = true};
        for (const auto& library : m_libraries)
            library->complete(sample, now);
        return sample;
    }

private:
    Endpoint m_endpoint;
    /// In milliseconds.
    PacedQuery<qint64> m_time{Purpose::Vital};
    PacedQuery<ServerInfo> m_server{Purpose::Vital, 10s};
    std::vector<std::unique_ptr<RedisQueues>> m_libraries;
};

QString whyRedisLacks(const QString& kind)
{
    for (int i = 0; i < jobOperationNames.size(); ++i) {
        if (actionKindOf(static_cast<JobOperation>(i)).startsWith(kind))
            return whyNoOperationsInRedis;
    }
    return {};
}

} // namespace

Driver redisDriver()
{
    return {.id = "redis",
            .name = "Redis",
            .connect = [](const Place& place, const std::stop_token& stop) -> std::unique_ptr<StoreSession> {
                return std::make_unique<RedisConnection>(std::get<Endpoint>(place), stop);
            },
            .reader = [](const Place& place, const ReadSetup& setup) -> std::unique_ptr<SourceReader> {
                return std::make_unique<RedisReader>(std::get<Endpoint>(place), setup);
            },
            .jobFinder = [](std::unique_ptr<StoreSession> session, const Place& place,
                            const ReadSetup& setup) -> std::unique_ptr<JobFinder> {
                return std::make_unique<RedisJobFinder>(std::move(session), std::get<Endpoint>(place), setup);
            },
            .connectForAction = [](const Place& place, ActionSetup setup) -> std::unique_ptr<ActionConnection> {
                return std::make_unique<RedisActionConnection>(std::get<Endpoint>(place), std::move(setup));
            },
            .whyLacks = whyRedisLacks};
}

} // namespace qs
