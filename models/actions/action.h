#pragma once

#include "models/config/config.h"
#include "models/plans/plan.h"
#include "models/stores/endpoint.h"
#include "models/stores/postgres/pgconnection.h"
#include "models/stores/sql/discovery.h"

#include <memory>

namespace qs {

/// The database as an action finds it.
struct ActionContext {
    PgConnection& connection;
    const Config& config;
    /// Sessions, the horizon, and each table's statistics, indexes and schema; no job is counted.
    Sample sample;
    /// In the order of sample.tables.
    std::vector<QueueTable> tables;

    static ActionContext survey(PgConnection& connection, const Config& config);

    /// Throws an Error that names the queue tables if this is none of them.
    const QueueTable& table(const QString& name) const;
    const TableStats& stats(const QueueTable& table) const { return *sample.table(table.name); }
    /// The value of a condition in SQL.
    bool holds(const QString& condition) const;
};

class ActionBackend;
using OpenBackend = std::unique_ptr<ActionBackend> (*)(const Place&, const Config&, bool willWrite);

/// The only kind of code that writes to a server.
struct Action {
    QString kind;
    /// The targets that it would help, or with `undo` could be undone for.
    QStringList (*targets)(const ActionContext&, const ActionRequest&) = nullptr;
    /// Adds one target's checks and steps.
    void (*plan)(const ActionContext&, const QString& target, Plan&) = nullptr;
    /// The keys of --set that it takes, beside `role`.
    QStringList settings;
    /// Its undo is planned from the server's state; others' comes from the journal.
    bool plansOwnUndo = false;
    /// Planning again after the last step shows whether it worked, and what has turned up since.
    bool converges = false;
    /// It must work while another action is waiting for the session that it ends.
    bool isExclusive = true;
    /// It relies on a session's lock or settings.
    bool needsOwnSession = true;

    /// Set where a library plans and runs it in a backend of its own, in place of `targets` and `plan`.
    OpenBackend openBackend = nullptr;

    /// It is run only by name, and never listed among those that apply.
    bool isUnlisted = false;

    /// MySQL has a backend for it too.
    bool runsOnMySql = false;

    bool runsOnAnyStore() const { return openBackend != nullptr; }
};

/// In the order to apply them: release the horizon, vacuum, rebuild.
const std::vector<Action>& allActions();
/// "Rebuild fetch index", or "Undo tune autovacuum".
QString actionTitle(const ActionRequest& request);
/// Throws an Error if there is no such kind, or it takes no such setting.
const Action& actionFor(const ActionRequest& request);

/// The names of the tables that pass a test.
QStringList tablesWhere(const ActionContext& context,
                        const std::function<bool(const QueueTable&, const TableStats&)>& test);

/// The targets that the rules on held horizons and locks offer this kind for: a bare kind must never reach a bystander.
QStringList blamedTargets(const ActionContext& context, const ActionRequest& request);
QStringList targetsBlamedIn(const Sample& sample, const Config& config, const QString& kind);

/// Refuses unless the role owns the table and all its partitions.
void requireOwnership(const ActionContext& context, const QueueTable& table, Plan& plan);
/// Refuses a library's schema that is newer than Queuescope knows.
void requireKnownSchema(const TableStats& table, Plan& plan);
/// Names the transactions that a concurrent build will wait for.
void noteOlderSnapshots(const ActionContext& context, Plan& plan);

} // namespace qs
