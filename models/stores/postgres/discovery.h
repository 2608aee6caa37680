#pragma once

#include "models/db/pgconnection.h"
#include "models/db/sqltext.h"
#include "models/sample/sample.h"
#include "models/systems/systemdescription.h"

namespace qs {

/// A table that a description fits.
struct QueueTable {
    RelationId oid = 0;
    QString system;
    QString schema; ///< quoted where SQL needs it, as is name
    QString name;
    QString bareName;
    /// The table that its queues go by: itself, unless it is a side table.
    QString mainTable;
    /// The queue of rows that name none.
    QString defaultQueue;
    Layout layout;
    QStringList columns;
    bool readable = false;
    /// What the role lacks to read this table and the tables beside it; empty when nothing.
    QString missingGrant;

    bool isSide() const { return mainTable != name; }
    /// The queue that a row's queue value stands for.
    QueueId queueId(const QString& value) const { return {system, mainTable, value.isEmpty() ? defaultQueue : value}; }
    /// The condition for the rows of one queue.
    QString inQueue(const QString& queue) const;
    /// A statement that takes this table's partitions as {partitions}.
    Statement aboutPartitions(const QString& file) const;
    /// The statement that counts what this backend has read from its present partitions and indexes.
    Statement readCounter(PgConnection& connection) const;
};

struct Discovery {
    std::vector<QueueTable> tables;
    /// Tables that the config names and the database lacks.
    std::vector<BlindSpot> missing;
};

/// Finds queue tables by their columns, in every schema. Takes no lock on any of them.
Discovery discoverQueueTables(PgConnection& connection, const std::vector<SystemDescription>& systems,
                              const QString& role);

/// A statement that takes the partitions of these tables as {partitions}.
Statement aboutPartitions(const QString& file, const std::vector<RelationId>& tables);

} // namespace qs
