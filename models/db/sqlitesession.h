#pragma once

#include "models/db/storesession.h"

#include <stop_token>

struct sqlite3;

namespace qs {

/// Watches an SQLite file through SQLite's own interface, since Qt's cannot interrupt a statement.
class SqliteSession : public StoreSession
{
public:
    /// For a statement, with all its attempts.
    static constexpr Seconds longestRead = 500ms;

    SqliteSession(const QString& path, std::stop_token stop);

    std::vector<Reply> run(const std::vector<Batch>& batches) override;
    /// Fails if the file has been deleted or replaced.
    void ping() override;

private:
    /// Without a write-ahead log a commit waits for every reader. So a read stops as soon as someone begins to write,
    /// and starts again afterwards.
    Answer runOne(const QString& sql);
    Answer attempt(const QString& sql);
    /// Never true with a write-ahead log.
    bool hasWriter() const;
    bool isOutOfTime() const;

    QString m_path;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> m_database;
    std::stop_token m_stop;
    Seconds m_deadline{};
};

} // namespace qs
