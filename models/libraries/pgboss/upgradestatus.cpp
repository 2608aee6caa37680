#include "models/libraries/pgboss/upgradestatus.h"

#include "models/libraries/pgboss/releases.h"

#include <algorithm>

namespace qs {

std::optional<VersionStatus> pgBossVersionStatus(const TableStats& table)
{
    const SchemaState& schema = table.schema.value();
    if (!isPgBoss(table) || !schema.version)
        return std::nullopt;
    const int version = *schema.version;
    const int newest = pgBossReleases().back().schema;
    VersionStatus status{.installed = describePgBossSchema(version),
                         .health = version == newest ? Health::Healthy : Health::Info};
    if (version > newest)
        status.newer = "newer than Queuescope knows; watched, never altered";
    else if (version == newest)
        status.newer = "up to date";
    else
        status.newer = "up to " + describePgBossSchema(newest);

    QStringList brings;
    for (const PgBossRelease& release : pgBossReleases()) {
        if (release.schema > version && !release.brings.isEmpty())
            brings << say("%1 brings %2.", describePgBossSchema(release.schema), release.brings);
    }
    status.detail = brings.join('\n');

    if (!schema.background.empty())
        status.offers.push_back({ActionId{"finish-pg-boss-migration", table.name}});
    if (version < newest)
        status.offers.push_back({ActionId{"upgrade-pg-boss", table.name}});
    if (version == 40)
        status.offers.push_back({ActionId{"upgrade-pg-boss", table.name}, true});
    return status;
}

std::vector<UpgradeStep> pgBossUpgradeSteps(const TableStats& table)
{
    const SchemaState& schema = table.schema.value();
    std::vector<UpgradeStep> steps;
    if (const int version = schema.version.value_or(0); (version == 39 || version == 40) && table.indexes.isKnown()) {
        const auto count = [&](const char* suffix) {
            return std::count_if(table.indexes->begin(), table.indexes->end(),
                                 [&](auto& index) { return index.valid && index.bareName.endsWith(suffix); });
        };
        const auto all = std::ssize(table.partitions);
        const auto built = count("_i11");
        const auto dropped = all - count("_i5");
        steps.push_back(UpgradeStep::of(built == all, "Build the new fetch index", say("%1 of %2 tables", built, all)));
        steps.push_back(UpgradeStep::of(version == 40, "Switch the schema to version 40", say("it is %1", version)));
        steps.push_back(
            UpgradeStep::of(dropped == all, "Drop the old fetch index", say("%1 of %2 tables", dropped, all)));
    }
    if (!schema.background.empty()) {
        steps.push_back(UpgradeStep::of(false, "pg-boss's background commands",
                                        say("%1 left: %2 at pg-boss 12.30's one a minute", schema.background.size(),
                                            formatDuration(backgroundTimeLeft(schema)))));
    }
    for (const BackgroundCommand& command : schema.background) {
        steps.push_back({command.isStuck() ? Health::Warning : Health::Info, QString(command.status).replace('_', ' '),
                         say("└ %1 on %2", command.name, command.table),
                         command.status == u"failed" ? command.error : command.sql});
    }
    return steps;
}

} // namespace qs
