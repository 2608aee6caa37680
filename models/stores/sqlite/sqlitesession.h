#pragma once

#include "models/stores/sqlite/sqliteconnection.h"
#include "models/stores/storesession.h"

#include <stop_token>

namespace qs {

/// Watches an SQLite file without holding up a writer or leaving a file beside it. It has the database open only while
/// it reads.
class SqliteSession : public StoreSession
{
public:
    /// For a statement, with all its attempts; and as much again for a copy of the file.
    static constexpr Seconds longestRead = 500ms;

    SqliteSession(const QString& path, std::stop_token stop) : m_file(path), m_stop(std::move(stop)) {}

    std::vector<Reply> run(const std::vector<Batch>& batches) override;
    /// Fails if the file has been deleted or replaced.
    void ping() override;

private:
    /// Without a write-ahead log a commit would wait for every reader's lock. So a read takes none, and counts only if
    /// the file has not changed meanwhile. Where commits leave no time for that, it reads a copy.
    Answer runOne(const QString& sql);
    /// Empty if a writer was in the way.
    std::optional<Answer> attempt(const QString& sql);
    bool isOutOfTime() const;

    SqliteFile m_file;
    std::unique_ptr<SqliteConnection> m_connection;
    std::stop_token m_stop;
    Seconds m_deadline{};
    bool m_hasTriedCopy = false;
};

} // namespace qs
