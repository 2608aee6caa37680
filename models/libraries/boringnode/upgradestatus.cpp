#include "models/libraries/boringnode/upgradestatus.h"

namespace qs {

std::optional<VersionStatus> boringnodeVersionStatus(const TableStats& table)
{
    const auto& state = table.schema->boringnode;
    if (!state)
        return std::nullopt;
    VersionStatus status{
        .installed = state->layoutName() + (state->writer.isEmpty() ? "" : ", by " + state->writer),
        .newer = state->needsUpgrade() ? "0.8" : "up to date",
        .health = state->needsUpgrade() ? Health::Info : Health::Healthy,
        .detail = "0.8 keeps schedule dates free of time zones, and finds due schedules on Redis through an index.\n"
                  "It cannot use 0.7's schedules, and the two must never run together."};
    if (state->needsUpgrade())
        status.offers.push_back({ActionId{"upgrade-boringnode"}});
    if (state->hasNarrowText)
        status.offers.push_back({ActionId{"widen-boringnode-text"}});
    if (state->hasBackup && !state->needsUpgrade())
        status.offers.push_back({ActionId{"upgrade-boringnode"}, true});
    return status;
}

std::vector<UpgradeStep> boringnodeUpgradeSteps(const TableStats& table)
{
    const auto& state = table.schema->boringnode;
    if (!state || !(state->needsUpgrade() || state->hasBackup || state->hasNarrowText))
        return {};
    const bool done = !state->needsUpgrade();
    const char* withoutBackup = done ? "no backup" : "part of the upgrade";
    std::vector<UpgradeStep> steps{
        UpgradeStep::of(done, "Stop every 0.7 process", done ? "" : "the plan lists the clients and leases still seen"),
        UpgradeStep::of(done, "Back up the schedules", state->hasBackup ? "kept, for undo" : withoutBackup),
        UpgradeStep::of(done, "Convert and verify the schedules", "they are " + state->layoutName())};
    if (state->hasNarrowText)
        steps.push_back(UpgradeStep::of(false, "Widen the text columns", "needed past 64 KB; blocks writes"));
    steps.push_back({Health::Info, "yours", "Change imports and check behaviour", "listed with the upgrade's proof"});
    return steps;
}

} // namespace qs
