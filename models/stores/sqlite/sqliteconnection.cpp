#include "models/stores/sqlite/sqliteconnection.h"

#include "models/figures/format.h"
#include "models/stores/sqlite/sqlitevfs.h"

#include <QScopeGuard>
#include <QUrl>
#include <sqlite3.h>

namespace qs {

namespace {

int stepThrough(sqlite3_stmt* statement, DbRows& rows)
{
    const auto columns = std::make_shared<QByteArrayList>();
    for (int column = 0; column < sqlite3_column_count(statement); ++column)
        columns->append(sqlite3_column_name(statement, column));
    rows.clear();
    int result = SQLITE_ROW;
    while ((result = sqlite3_step(statement)) == SQLITE_ROW) {
        QByteArrayList values;
        for (int column = 0; column < columns->size(); ++column)
            values << QByteArray(reinterpret_cast<const char*>(sqlite3_column_text(statement, column)));
        rows.emplace_back(columns, std::move(values));
    }
    return result == SQLITE_DONE ? SQLITE_OK : result;
}

ErrorKind kindOfSqliteCode(int extended)
{
    if (extended == SQLITE_CONSTRAINT_UNIQUE || extended == SQLITE_CONSTRAINT_PRIMARYKEY ||
        extended == SQLITE_CONSTRAINT_FOREIGNKEY)
        return ErrorKind::Conflict;
    if (extended % 256 == SQLITE_BUSY || extended == SQLITE_READONLY_RECOVERY || extended == SQLITE_READONLY_CANTINIT)
        return ErrorKind::Locked;
    return extended == SQLITE_INTERRUPT ? ErrorKind::Cancelled : ErrorKind::Other;
}

} // namespace

SqliteConnection::SqliteConnection(const SqliteFile& file, const SqliteFile::State& state)
    : m_subject{file, state}, m_isUnprotected(state.kind != SqliteFile::State::LogInUse)
{
    const QString uri = "file:" + QString::fromLatin1(QUrl::toPercentEncoding(file.path(), "/"));
    open(state.kind == SqliteFile::State::AtRest ? uri + "?immutable=1" : uri, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI,
         m_isUnprotected ? lockFreeVfs() : logSharingVfs());
    sqlite3_db_config(m_database.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
    // It may meet a page that is half written. In exclusive mode a log's index is built in memory, and not in a file.
    if (m_isUnprotected)
        run("PRAGMA cell_size_check = ON; PRAGMA locking_mode = EXCLUSIVE");
}

SqliteConnection::SqliteConnection(const SqliteFile& file, SqliteFile::Copy copy)
    : m_subject{file, copy.state}, m_copy(std::move(copy.bytes))
{
    open(":memory:", SQLITE_OPEN_READWRITE, nullptr);
    sqlite3_deserialize(m_database.get(), "main", reinterpret_cast<unsigned char*>(m_copy.data()), m_copy.size(),
                        m_copy.size(), SQLITE_DESERIALIZE_READONLY);
}

SqliteConnection::SqliteConnection(const SqliteFile& file) : m_subject{file, {}}
{
    open(file.path(), SQLITE_OPEN_READWRITE, nullptr);
    sqlite3_busy_timeout(m_database.get(), 500);
}

void SqliteConnection::open(const QString& name, int flags, const char* vfs)
{
    sqlite3* opened = nullptr;
    const int result = sqlite3_open_v2(name.toUtf8().constData(), &opened, flags, vfs);
    m_database = {opened, sqlite3_close};
    if (result != SQLITE_OK)
        throw ConnectionError(say("%1: %2", m_subject.file.path(), sqlite3_errstr(result)));
    addFileFunctions(opened, m_subject);
}

bool SqliteConnection::isConsistent() const
{
    return !m_isUnprotected || m_subject.file.state() == m_subject.state;
}

Answer SqliteConnection::run(const QString& sql, std::function<bool()> stops)
{
    sqlite3* database = m_database.get();
    sqlite3_progress_handler(
        database, stops ? 2000 : 0, [](void* test) { return (*static_cast<std::function<bool()>*>(test))() ? 1 : 0; },
        &stops);
    const auto unhook = qScopeGuard([&] { sqlite3_progress_handler(database, 0, nullptr, nullptr); });

    const QByteArray text = sql.toUtf8();
    Answer answer;
    for (const char* rest = text.constData(); *rest != '\0';) {
        sqlite3_stmt* prepared = nullptr;
        int result = sqlite3_prepare_v2(database, rest, -1, &prepared, &rest);
        const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> owned(prepared, sqlite3_finalize);
        if (prepared)
            result = stepThrough(prepared, answer.rows);
        if (result == SQLITE_OK)
            continue;
        const QString message = QString::fromUtf8(sqlite3_errmsg(database));
        if (result == SQLITE_NOTADB || result == SQLITE_CANTOPEN || result == SQLITE_IOERR)
            throw ConnectionError(say("%1: %2", m_subject.file.path(), message));
        return {.error = SqlError(message, kindOfSqliteCode(sqlite3_extended_errcode(database)))};
    }
    return answer;
}

} // namespace qs
