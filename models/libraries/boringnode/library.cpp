#include "models/libraries/boringnode/library.h"

#include "models/libraries/boringnode/findings.h"
#include "models/libraries/boringnode/redisjobs.h"
#include "models/libraries/boringnode/redisqueues.h"
#include "models/libraries/boringnode/redisupgrade.h"
#include "models/libraries/boringnode/schedulereader.h"
#include "models/libraries/boringnode/sqltask.h"
#include "models/libraries/boringnode/upgradestatus.h"

namespace qs {

static std::vector<Action> boringnodeActions(const decltype(Action::start)& start, bool hasColumns)
{
    const Action upgrade{.kind = "upgrade-boringnode",
                         .settings = {"timezone", "database_timezone", "force"},
                         .stage = Action::Upgrade,
                         .isListedWithoutSteps = true,
                         .start = start};
    const Action widen{
        .kind = "widen-boringnode-text", .stage = Action::Upgrade, .isListedWithoutSteps = true, .start = start};
    return hasColumns ? std::vector{upgrade, widen} : std::vector{upgrade};
}

Library boringnodeLibrary()
{
    static const RedisLibrary inRedis{
        [](const Endpoint& endpoint) -> std::unique_ptr<RedisQueues> {
            return std::make_unique<BoringnodeQueues>(endpoint);
        },
        [](RedisConnection& redis, const Endpoint& endpoint) -> std::unique_ptr<RedisJobs> {
            return std::make_unique<BoringnodeJobs>(redis, endpoint);
        }};
    const std::vector<Action> inSql = boringnodeActions(startsTask<BoringnodeSqlTask, SqlActionConnection>(), true);
    return {.system = "boringnode",
            .scheduleReader = [](const QueueTable& table) -> std::unique_ptr<LibraryReader> {
                return std::make_unique<ScheduleReader>(table);
            },
            .inRedis = &inRedis,
            .pendingUpgrade = pendingBoringnodeUpgrade,
            .versionStatus = boringnodeVersionStatus,
            .upgradeSteps = boringnodeUpgradeSteps,
            .actionsByStore = {
                {"postgres", inSql},
                {"mysql", inSql},
                {"sqlite", inSql},
                {"redis", boringnodeActions(startsTask<BoringnodeRedisUpgrade, RedisActionConnection>(), false)}}};
}

} // namespace qs
