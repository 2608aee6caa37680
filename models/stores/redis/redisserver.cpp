#include "models/stores/redis/redisserver.h"

#include "models/figures/format.h"
#include "models/stores/redis/redislibrary.h"

namespace qs {

static ServerInfo describeRedis(const QString& info, const Endpoint& endpoint)
{
    const QString database = endpoint.database.isEmpty() ? "0" : endpoint.database;
    // Journals are kept under the identity, so its default stays that of the first library.
    const QString prefix = endpoint.option("prefix");
    return {.product = "Redis",
            .version = info.section("redis_version:", 1).section('\r', 0, 0),
            .database = database,
            .identity = say("%1:%2/%3/%4", endpoint.url.host(), endpoint.url.port(6379), database,
                            prefix.isNull() ? "boringnode::queue::" : prefix),
            .isStandby = info.contains("role:slave")};
}

Query<ServerInfo> redisServerQuery(const Endpoint& endpoint)
{
    return {batchOf({{"INFO", "server"}, {"INFO", "replication"}}), [endpoint](const Reply& reply) {
                // A managed server may deny INFO, which costs only the version.
                const auto text = [&](size_t i) {
                    return reply.answers[i].error ? QString() : reply.answers[i].texts().value(0);
                };
                return describeRedis(text(0) + text(1), endpoint);
            }};
}

} // namespace qs
