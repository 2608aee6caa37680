#pragma once

#include "models/figures/joboperation.h"

#include <QHash>
#include <QString>

namespace qs {

/// What a table's description says, for advice and for SQL to paste. It changes only when tables are found anew, and
/// so is kept apart from the samples.
struct TableSql {
    /// By placeholder: table, queue, ready, running and so on.
    QHash<QString, QString> pieces;
    /// A condition for the unfinished rows that an index can use.
    QString unfinished;
    /// The queries for the library's periodic work.
    QString periodicTasks;
    /// The workers' fetch, with {in_queue} still to fill.
    QString fetch;
    QString blockedJobs;
    QString unaccountedJobs;
    QString lastWrite;
    OperationSupport operations;
};

using SqlByTable = QHash<QString, TableSql>;

} // namespace qs
