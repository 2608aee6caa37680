#pragma once

#include "models/figures/joboperation.h"
#include "models/figures/sample.h"
#include "models/stores/batch.h"
#include "models/systems/layout.h"
#include "models/text/sqltext.h"

#include <QSet>

namespace qs {

/// What PostgreSQL's catalog says of a table that holds rows: a partition, or a table that has none.
struct Partition {
    RelationId oid = 0;
    QString name;
    QString bareName;
    QString schema;
    /// Its storage parameters, and those among them that move its autovacuum threshold.
    QHash<QString, QString> options;
    bool autovacuumEnabled = true;
    std::optional<double> vacuumBase;
    std::optional<double> vacuumScale;
    std::optional<double> vacuumCap;
    /// The valid ones.
    std::vector<RelationId> indexes;
    QStringList partialIndexes;
    /// Changes whenever an index is made, dropped, rebuilt or becomes valid.
    QString indexFiles;
};

/// A table that a description fits.
struct QueueTable {
    Dialect dialect = Dialect::Postgres;
    QString system;
    /// As queues and users know it. On PostgreSQL it has its schema, and is quoted where SQL needs it.
    QString name;
    /// These two are fit for SQL on every store.
    QString schema;
    QString reference;
    QString bareName;
    /// The table that its queues go by: itself, unless it is a side table.
    QString mainTable;
    /// The queue of rows that name none.
    QString defaultQueue;
    Layout layout;
    QStringList columns;
    /// Its `id` is an integer, so the newest rows can be found by it.
    bool hasSerialId = false;
    bool readable = false;
    /// What the role lacks to read this table and the tables beside it; empty when nothing.
    QString missingGrant;
    /// Why `running` was taken out of its layout; empty if it was not.
    QString whyNoRunning;
    /// Those that its description names.
    OperationSupport operations;

    /// These are PostgreSQL's alone. The related tables are those that its description names too.
    RelationId oid = 0;
    std::vector<Partition> partitions;
    std::vector<RelationId> related;

    bool isSide() const { return mainTable != name; }
    /// Whether what was read from the other still holds for this one.
    bool isReadLike(const QueueTable& other) const;
    /// The queue that a row's queue value stands for.
    QueueId queueId(const QString& value) const { return {system, mainTable, value.isEmpty() ? defaultQueue : value}; }
    /// {table}, {schema}, {now} and the others that every part of its description may use.
    SqlPieces placeholders() const;
    /// The condition for the rows of one queue.
    QString inQueue(const QString& queue) const;

    /// A statement that takes this table's partitions as {partitions}.
    Statement aboutPartitions(const QString& file) const;
    std::vector<RelationId> partitionIds() const;
    std::vector<RelationId> validIndexes() const;
    /// The statement that counts what this backend has read from its partitions and indexes.
    Statement readCounter() const;
};

/// The value of an oid[] parameter.
QString oidArray(const std::vector<RelationId>& oids);

/// The seconds since a time that its description gives.
QString ageSql(const QueueTable& table, const QString& time);

} // namespace qs
