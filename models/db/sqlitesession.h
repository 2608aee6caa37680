#pragma once

#include "models/db/storesession.h"

#include <stop_token>

struct sqlite3;

namespace qs {

/// Watches an SQLite file through SQLite's own interface, since Qt's cannot interrupt a statement.
class SqliteSession : public StoreSession
{
public:
    /// Without a write-ahead log, a writer waits for a reader. This is the longest that it may have to.
    static constexpr Seconds longestRead = 500ms;

    SqliteSession(const QString& path, std::stop_token stop);

    std::vector<Reply> run(const std::vector<Batch>& batches) override;
    /// Fails if the file has been deleted or replaced.
    void ping() override;

private:
    Answer runOne(const QString& sql);

    QString m_path;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> m_database;
    std::stop_token m_stop;
    Seconds m_deadline{};
};

} // namespace qs
