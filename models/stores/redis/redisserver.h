#pragma once

#include "models/stores/action.h"
#include "models/stores/redis/redisconnection.h"

namespace qs {

Query<ServerInfo> redisServerQuery(const Endpoint& endpoint);

class RedisActionConnection : public ActionConnection
{
public:
    RedisActionConnection(const Endpoint& at, ActionSetup given)
        : ActionConnection(std::move(given)), endpoint(at), redis(at)
    {
    }

    ServerInfo server() override { return redis.ask(redisServerQuery(endpoint)); }

    const Endpoint endpoint;
    RedisConnection redis;
};

} // namespace qs
