#pragma once

#include "models/stores/sqlite/sqlitefile.h"

struct sqlite3;

namespace qs {

/// A file, and the state in which a connection reads it.
struct SqliteSubject {
    const SqliteFile& file;
    SqliteFile::State state;
};

/// Adds SQL functions for what SQLite does not show. The subject must outlive the connection.
/// - file_version() differs after a commit, also from one connection to the next.
/// - file_change_counter() counts the commits to a file without a write-ahead log; otherwise it is NULL.
/// - file_inode() tells a file from a copy that has taken its place.
/// - wal_frames(0) gives the log's frames, and wal_frames(1) those copied to the database; NULL if no log is in use.
/// - wal_readers() gives the other processes whose read transactions stop a checkpoint, one to a line.
void addFileFunctions(sqlite3* database, SqliteSubject& subject);

} // namespace qs
