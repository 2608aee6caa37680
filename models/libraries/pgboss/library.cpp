#include "models/libraries/pgboss/library.h"

#include "models/libraries/pgboss/background.h"
#include "models/libraries/pgboss/findings.h"
#include "models/libraries/pgboss/releases.h"
#include "models/libraries/pgboss/upgrade.h"
#include "models/libraries/pgboss/upgradestatus.h"

namespace qs {

Library pgBossLibrary()
{
    return {.system = "pg-boss",
            .isNamedBySchema = true,
            .pendingUpgrade = pendingPgBossUpgrade,
            .stuckUpgrade = stuckPgBossUpgrade,
            .addFetchIndexFixes = addPgBossFetchIndexFixes,
            .isNewerThanKnown = isNewerThanKnownPgBoss,
            .versionStatus = pgBossVersionStatus,
            .upgradeSteps = pgBossUpgradeSteps,
            .actionsByStore = {
                {"postgres",
                 {finishPgBossMigrationAction().at(Action::Migration), upgradePgBossAction().at(Action::Upgrade)}}}};
}

} // namespace qs
