#pragma once

#include "models/plans/plan.h"
#include "models/rules/rule.h"
#include "models/stores/action.h"

#include <optional>
#include <stop_token>
#include <vector>

namespace qs {

/// What the Upgrades page says of one table's schema.
struct VersionStatus {
    QString installed;
    /// What is newer, and how much that matters.
    QString newer;
    std::optional<Health> health;
    QString detail;
    std::vector<ActionRequest> offers;
};

/// One line of an upgrade's checklist.
struct UpgradeStep {
    Health health = Health::Info;
    QString state;
    QString title;
    QString progress;

    static UpgradeStep of(bool done, const QString& title, const QString& progress)
    {
        return {done ? Health::Healthy : Health::Info, done ? "done" : "to do", title, progress};
    }
};

/// What Queuescope knows of one queue library beyond its description. Every hook is optional. Each is called for every
/// table whose schema state is known, and gives nothing for a table that is not its own.
struct Library {
    /// The name of its description.
    QString system;
    /// An action's target may be the schema's name in place of the table's.
    bool isNamedBySchema = false;

    /// For a table whose description names this library under `schedules`.
    std::unique_ptr<LibraryReader> (*scheduleReader)(const QueueTable&) = nullptr;
    /// How it keeps jobs in Redis, which has no tables to describe.
    const RedisLibrary* inRedis = nullptr;

    /// For the rules upgrade-pending and upgrade-stuck.
    std::optional<Finding> (*pendingUpgrade)(const RuleInput&, const TableStats&) = nullptr;
    std::optional<Finding> (*stuckUpgrade)(const RuleInput&, const TableStats&) = nullptr;
    /// Adds its own fixes to the action ids of a fetch-index finding.
    void (*addFetchIndexFixes)(const TableStats&, QStringList& actions) = nullptr;
    /// Such a schema is watched, but never altered.
    bool (*isNewerThanKnown)(const TableStats&) = nullptr;

    std::optional<VersionStatus> (*versionStatus)(const TableStats&) = nullptr;
    std::vector<UpgradeStep> (*upgradeSteps)(const TableStats&) = nullptr;

    /// By Driver::id.
    QHash<QString, std::vector<Action>> actionsByStore;
};

const std::vector<Library>& allLibraries();

const LibraryHooks& libraryHooks();
/// Adds their own fixes to what a rule has found.
void addLibraryFixes(const Rule& rule, const Sample& sample, Outcome& outcome);

} // namespace qs
