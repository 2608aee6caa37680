#include "models/libraries/boringnode/library.h"

#include "models/actions/action.h"
#include "models/libraries/boringnode/findings.h"
#include "models/libraries/boringnode/redisbackend.h"
#include "models/libraries/boringnode/redisjobfinder.h"
#include "models/libraries/boringnode/redisreader.h"
#include "models/libraries/boringnode/schedulereader.h"
#include "models/libraries/boringnode/sqlbackend.h"
#include "models/libraries/boringnode/upgradestatus.h"

namespace qs {

static std::unique_ptr<ActionBackend> openBoringnodeBackend(const Place& place, const Config& config, bool willWrite)
{
    const auto* endpoint = std::get_if<Endpoint>(&place);
    if (!endpoint) {
        auto postgres = std::make_unique<PgActionBackend>(std::get<ConnectionSpec>(place), config, willWrite);
        return std::make_unique<BoringnodeSqlBackend>(std::move(postgres), willWrite);
    }
    if (endpoint->kind == Endpoint::Redis)
        return std::make_unique<BoringnodeRedisBackend>(*endpoint);
    return std::make_unique<BoringnodeSqlBackend>(*endpoint, willWrite);
}

static Action upgradeBoringnodeAction()
{
    return {.kind = "upgrade-boringnode",
            .settings = {"timezone", "database_timezone", "force"},
            .openBackend = openBoringnodeBackend};
}

static Action widenBoringnodeTextAction()
{
    return {.kind = "widen-boringnode-text", .openBackend = openBoringnodeBackend};
}

Library boringnodeLibrary()
{
    return {.system = "boringnode",
            .scheduleReader = [](const QueueTable& table) -> std::unique_ptr<LibraryReader> {
                return std::make_unique<ScheduleReader>(table);
            },
            .redisReader = [](const Endpoint& endpoint) -> std::unique_ptr<SourceReader> {
                return std::make_unique<RedisReader>(endpoint);
            },
            .redisJobFinder = [](const Endpoint& endpoint, const std::stop_token& stop) -> std::unique_ptr<JobFinder> {
                return std::make_unique<RedisJobFinder>(endpoint, stop);
            },
            .pendingUpgrade = pendingBoringnodeUpgrade,
            .versionStatus = boringnodeVersionStatus,
            .upgradeSteps = boringnodeUpgradeSteps,
            .upgradeActions = {upgradeBoringnodeAction, widenBoringnodeTextAction}};
}

} // namespace qs
