#pragma once

#include "models/figures/joboperation.h"
#include "models/systems/layout.h"

namespace qs {

/// "column", "column:type", "column=label", or any of them after "table." for a table in the same schema.
struct ColumnNeed {
    QString sibling;
    QString column;
    QString type;
    /// A value that it must be able to hold, which only an enum may not.
    QString label;

    bool operator==(const ColumnNeed&) const = default;
};

/// Which tables a description is about.
struct Detection {
    /// A user's description names its table; a built-in one is recognised by its columns.
    QString table;
    std::vector<ColumnNeed> columns;
    /// Columns that together rule a table out.
    std::vector<ColumnNeed> without;
    /// Columns that each rule it out.
    std::vector<ColumnNeed> withoutAny;
    /// If set, the only source that it applies to.
    QString source;

    bool operator==(const Detection&) const = default;
};

struct LayoutVariant {
    std::vector<ColumnNeed> when;
    Layout changes;

    bool operator==(const LayoutVariant&) const = default;
};

/// A table beside the main one, which holds the same queues' jobs in other states.
struct SideTable {
    QString name;
    Layout layout;

    bool operator==(const SideTable&) const = default;
};

/// A table that jobs are searched in, as changes to the main table's layout.
struct JobTableDescription {
    std::vector<ColumnNeed> when;
    /// Empty for the main table.
    QString name;
    bool isArchive = false;
    Layout changes;

    bool operator==(const JobTableDescription&) const = default;
};

/// Rows of another table that belong to a job, which an undo restores with it.
struct JobPart {
    std::vector<ColumnNeed> when;
    QString table;
    /// Its column that refers to the job, and the job's column that it refers to; empty for the id.
    QString jobColumn;
    QString key;
    /// Its rows only point at the job, so they are never deleted or inserted.
    bool isKept = false;

    bool operator==(const JobPart&) const = default;
};

/// How to do one thing to jobs or to a queue; docs/descriptions.md says what each part means.
struct OperationDescription {
    std::vector<ColumnNeed> when;
    JobOperation operation = JobOperation::Retry;
    QString whyUnavailable;
    QString note;
    SqlPart where, held, done;
    QStringList statements;
    /// Empty where it may delete the row.
    std::optional<QStringList> changedColumns;
    QStringList afterUndo;
    QString whyNoUndo;
    /// Of a cancel: how to stop a job that a worker holds.
    QStringList stop;
    QString stopNote;
    /// Of a clone: the columns that a copy keeps, "column = expression" for others, and "field=JSON" for its payload.
    QStringList copies, sets, renews;

    bool operator==(const OperationDescription&) const = default;
};

/// A queue system on one kind of store. A [[system]] gives one of these for each store that it lists.
struct SystemDescription {
    QString name;
    Dialect dialect = Dialect::Postgres;
    Detection detection;
    /// Where each queue has a table: what stands before the queue's name.
    QString tablePrefix;
    /// Where those tables' names are in lower case: the column beside them that has the queues' real names.
    std::optional<ColumnNeed> queueNames;
    std::vector<SideTable> sideTables;
    Layout base;
    std::vector<LayoutVariant> variants;
    std::vector<JobTableDescription> jobTables;
    std::vector<JobPart> jobParts;
    std::vector<OperationDescription> operations;

    using HasColumns = std::function<bool(const std::vector<ColumnNeed>&)>;
    /// The base with every variant whose columns exist laid over it, in order.
    Layout layoutFor(const HasColumns& hasColumns) const;
    /// Of each kind, the last whose columns exist; one that is not described is there as unavailable.
    std::map<JobOperation, OperationDescription> operationsFor(const HasColumns& hasColumns) const;
    /// The other tables that watching reads.
    QStringList siblings() const;
    /// Those whose columns decide how jobs are searched and changed.
    QStringList jobSiblings() const;

    bool operator==(const SystemDescription&) const = default;
};

/// Those that apply to a source, set to the zone that its application writes times in.
std::vector<SystemDescription> systemsFor(std::vector<SystemDescription> systems, const QString& source,
                                          const QString& timeZone = {});
/// Those for a kind of store.
std::vector<SystemDescription> systemsOn(std::vector<SystemDescription> systems, Dialect dialect);

} // namespace qs
