#pragma once

struct sqlite3;

namespace qs {

/// Adds two SQL functions about a file's write-ahead log, since SQLite shows that only to whoever runs a checkpoint.
/// wal_frames(0) gives the frames in use, and wal_frames(1) those that have been copied to the database.
/// wal_readers() gives the other processes whose read transactions stop a checkpoint, one to a line.
/// Call them only on a file that is in WAL mode.
void addWalFunctions(sqlite3* database);

} // namespace qs
