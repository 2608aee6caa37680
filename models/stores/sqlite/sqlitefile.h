#pragma once

#include "models/figures/units.h"

#include <QByteArray>

#include <functional>
#include <memory>
#include <optional>

namespace qs {

/// An SQLite database as its files show it. Nothing here takes a lock or creates a file.
class SqliteFile
{
public:
    /// If two are equal and AtRest, the file held one committed version for all the time between them.
    struct State {
        enum Kind {
            /// The main file holds everything, and nobody is writing to it.
            AtRest,
            /// Nobody has the write-ahead log open, but it holds commits.
            LogLeftBehind,
            /// A process has the write-ahead log open.
            LogInUse,
            BeingWritten,
            /// A writer died in a commit, and its journal has not been rolled back.
            NeedsRollback,
        };

        Kind kind = AtRest;
        bool usesLog = false;
        /// Without a log, it rises with each commit.
        quint32 changeCounter = 0;
        qint64 bytes = 0;
        Instant modifiedAt;
        /// Differs after a commit to the log.
        size_t logVersion = 0;

        bool operator==(const State&) const = default;
    };

    /// The start of the -shm file, from https://www.sqlite.org/walformat.html.
    struct LogIndex {
        static constexpr int firstReadLock = 123;
        static constexpr int readLocks = 5;

        quint64 inode = 0;
        size_t version = 0;
        quint32 frames = 0;
        quint32 copied = 0;
        quint32 readMarks[readLocks]{};
    };

    struct Copy {
        State state;
        QByteArray bytes;
    };

    static constexpr qint64 largestCopy = qint64(256) << 20;

    /// Throws a ConnectionError.
    explicit SqliteFile(const QString& path);

    /// With links resolved, which is where SQLite keeps its other files.
    const QString& path() const { return m_path; }
    quint64 inode() const;
    bool hasMoved() const;
    State state() const;
    /// Empty unless a process has the log open.
    std::optional<LogIndex> logIndex() const;
    /// One committed version of a file without a log, though a writer commits faster than the file can be read.
    std::optional<Copy> copy(const std::function<bool()>& givesUp) const;

private:
    class Descriptor;

    State stamp() const;

    QString m_givenPath;
    QString m_path;
    std::shared_ptr<Descriptor> m_file;
};

} // namespace qs
