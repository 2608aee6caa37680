#pragma once

#include "models/stores/action.h"
#include "models/stores/postgres/pgconnection.h"
#include "models/stores/sql/discovery.h"

#include <memory>

namespace qs {

/// The database as an action finds it.
struct ActionContext {
    PgConnection& connection;
    const ActionSetup& setup;
    /// Sessions, the horizon, and each table's statistics, indexes and schema; no job is counted.
    Sample sample;
    /// In the order of sample.tables.
    std::vector<QueueTable> tables;

    static ActionContext survey(PgConnection& connection, const ActionSetup& setup);

    /// Throws an Error that names the queue tables if this is none of them.
    const QueueTable& table(const QString& name) const;
    const TableStats& stats(const QueueTable& table) const { return *sample.table(table.name); }
    /// The value of a condition in SQL.
    bool holds(const QString& condition) const;
};

/// An action whose steps are statements, planned from an ActionContext. The rest is as in Action.
struct PgAction {
    QString kind;
    /// The targets that it would help, or with `undo` could be undone for.
    QStringList (*targets)(const ActionContext&, const ActionRequest&) = nullptr;
    /// Adds one target's checks and steps.
    void (*plan)(const ActionContext&, const QString& target, Plan&) = nullptr;
    QStringList settings;
    /// Its undo is planned from the server's state; others' comes from the journal.
    bool plansOwnUndo = false;
    /// Planning again after the last step shows whether it worked, and what has turned up since.
    bool converges = false;
    bool isExclusive = true;
    bool needsOwnSession = true;

    Action at(Action::Stage stage) const;
};

// Each is defined in a file of this folder.
PgAction cancelQueryAction();
PgAction terminateSessionAction();
PgAction vacuumAction();
PgAction tuneAutovacuumAction();
PgAction limitIdleTransactionsAction();
PgAction rebuildFetchIndexAction();
PgAction addWatchIndexAction();
PgAction reindexAction();
PgAction dropInvalidIndexesAction();

/// The names of the tables that pass a test.
QStringList tablesWhere(const ActionContext& context,
                        const std::function<bool(const QueueTable&, const TableStats&)>& test);

QStringList blamedTargets(const ActionContext& context, const ActionRequest& request);

/// Refuses unless the role owns the table and all its partitions.
void requireOwnership(const ActionContext& context, const QueueTable& table, Plan& plan);
/// Refuses a library's schema that is newer than Queuescope knows.
void requireKnownSchema(const ActionContext& context, const TableStats& table, Plan& plan);
/// Names the transactions that a concurrent build will wait for.
void noteOlderSnapshots(const ActionContext& context, Plan& plan);

} // namespace qs
