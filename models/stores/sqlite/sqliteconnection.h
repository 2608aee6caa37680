#pragma once

#include "models/stores/result.h"
#include "models/stores/sqlite/sqlitefunctions.h"

namespace qs {

/// One handle of SQLite's own interface, since Qt's can neither interrupt a statement nor choose how files are opened.
class SqliteConnection
{
public:
    /// To read a file in that state. Unless its log is in use, this takes no lock.
    SqliteConnection(const SqliteFile& file, const SqliteFile::State& state);
    /// To read a copy of it.
    SqliteConnection(const SqliteFile& file, SqliteFile::Copy copy);
    /// To write, as any other program does.
    explicit SqliteConnection(const SqliteFile& file);
    Q_DISABLE_COPY_MOVE(SqliteConnection)

    const SqliteFile::State& state() const { return m_subject.state; }
    /// Whether what it has read so far is one committed version of the file.
    bool isConsistent() const;

    /// The rows of the last statement. It is cancelled once `stops` is true. Throws a ConnectionError.
    Answer run(const QString& sql, std::function<bool()> stops = {});

private:
    void open(const QString& name, int flags, const char* vfs);

    SqliteSubject m_subject;
    QByteArray m_copy;
    bool m_isUnprotected = false;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> m_database{nullptr, nullptr};
};

} // namespace qs
