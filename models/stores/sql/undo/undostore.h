#pragma once

#include "models/figures/jobs.h"
#include "models/stores/sql/undo/servercopy.h"

namespace qs {

/// One run of an operation on jobs, with the runs that resumed it.
struct UndoRecord {
    static constexpr int newestFormat = 2;

    /// Of its files, without their endings.
    QString path;
    Instant at;
    JobOperation operation = JobOperation::Retry;
    /// digestOfFilter().
    QString filter;
    QString summary;
    /// The journal's ids.
    QStringList runs;
    /// Format 1 does not say.
    std::optional<ServerCopy> server;
    bool isFinished = false;
    /// An undo has run to its end. It may have left some jobs.
    bool isUndone = false;
    /// Why no rows were saved; empty if they were.
    QString whyNoUndo;
    int format = newestFormat;
    /// digestOfEdits().
    QString edits;

    QString rowsPath() const { return path + ".rows"; }
    QString logPath() const { return path + ".log"; }
};

QString digestOfFilter(const JobFilter& filter);
/// Empty for none.
QString digestOfEdits(const std::vector<FieldEdit>& edits);

/// The runs on one server, in files that only this user can read.
class UndoStore
{
public:
    static constexpr qint64 largestRun = qint64(256) << 20;
    static constexpr qint64 largestTotal = qint64(1) << 30;
    static constexpr Seconds longestKept = 7 * 24h;

    /// Takes ServerInfo::identity. Deletes the runs, on any server, that have expired.
    UndoStore(const QString& database, ServerCopy server);

    const QString& database() const { return m_database; }
    const ServerCopy& server() const { return m_server; }
    /// The latest first. Throws an Error if one cannot be read.
    std::vector<UndoRecord> records() const;
    /// The run whose id begins like that; or else the latest with that filter, where an empty one fits all.
    /// Throws an Error if there is none on this server.
    UndoRecord find(std::optional<JobOperation> operation, const JobFilter& filter, const QString& run) const;

    /// With a path for new files.
    UndoRecord newRecord() const;
    static void save(const UndoRecord& record);
    /// Of every server's runs.
    static qint64 bytesInUse();

private:
    std::vector<UndoRecord> recordsOfEveryCopy() const;
    bool isOfThisServer(const UndoRecord& record) const;

    QString m_database;
    ServerCopy m_server;
};

} // namespace qs
