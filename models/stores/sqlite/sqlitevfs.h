#pragma once

namespace qs {

// The names of two file systems for SQLite, neither of which can create or delete a file beside the database.

/// For a write-ahead log that is in use. It takes a reader's locks, and none that a writer needs.
const char* logSharingVfs();
/// It takes no lock, so the caller must check afterwards that the files have not changed.
const char* lockFreeVfs();

} // namespace qs
