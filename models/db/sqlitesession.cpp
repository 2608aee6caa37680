#include "models/db/sqlitesession.h"

#include "models/db/sqlitewal.h"
#include "models/sample/clock.h"
#include "models/sample/format.h"

#include <QFileInfo>
#include <sqlite3.h>

namespace qs {

SqliteSession::SqliteSession(const QString& path, std::stop_token stop)
    : m_path(path), m_database(nullptr, sqlite3_close), m_stop(std::move(stop))
{
    if (!QFileInfo(path).isFile())
        throw ConnectionError(path + ": no such file");
    sqlite3* opened = nullptr;
    const int result = sqlite3_open_v2(path.toUtf8().constData(), &opened, SQLITE_OPEN_READONLY, nullptr);
    m_database.reset(opened);
    if (result != SQLITE_OK)
        throw ConnectionError(say("%1: %2", path, sqlite3_errstr(result)));
    sqlite3_busy_timeout(opened, 200);
    sqlite3_progress_handler(
        opened, 2000,
        [](void* self) {
            const auto* session = static_cast<SqliteSession*>(self);
            return session->isOutOfTime() || session->hasWriter() ? 1 : 0;
        },
        this);
    addWalFunctions(opened);
}

bool SqliteSession::hasWriter() const
{
    sqlite3_file* file = nullptr;
    sqlite3_file_control(m_database.get(), "main", SQLITE_FCNTL_FILE_POINTER, &file);
    int isReserved = 0;
    if (file && file->pMethods)
        file->pMethods->xCheckReservedLock(file, &isReserved);
    return isReserved != 0;
}

bool SqliteSession::isOutOfTime() const
{
    return steadyNow() > m_deadline || m_stop.stop_requested();
}

void SqliteSession::ping()
{
    int hasMoved = 0;
    sqlite3_file_control(m_database.get(), "main", SQLITE_FCNTL_HAS_MOVED, &hasMoved);
    if (hasMoved != 0)
        throw ConnectionError(m_path + " has been deleted or replaced");
}

std::vector<Reply> SqliteSession::run(const std::vector<Batch>& batches)
{
    ping();
    countRoundTrip();
    std::vector<Reply> replies;
    for (const Batch& batch : batches) {
        const Seconds began = steadyNow();
        Reply reply{.serverTime = epochSeconds(clockNow())};
        for (const Statement& statement : batch.statements) {
            const bool hasFailed = !reply.answers.empty() && reply.answers.back().error;
            reply.answers.push_back(hasFailed ? reply.answers.back() : runOne(statement.sql));
        }
        const Seconds took = steadyNow() - began;
        const bool onlyWaited =
            !reply.answers.empty() && reply.answers.back().error && reply.answers.back().error->isLockTimeout();
        reply.cost = onlyWaited ? 1ms : took;
        replies.push_back(answered(std::move(reply), took));
    }
    return replies;
}

Answer SqliteSession::runOne(const QString& sql)
{
    m_deadline = steadyNow() + longestRead;
    for (;;) {
        Answer answer = attempt(sql);
        if (!answer.error || !answer.error->isCancelled())
            return answer;
        while (hasWriter() && !isOutOfTime())
            sleepUnlessStopped(m_stop, 1ms);
        if (isOutOfTime())
            return answer;
    }
}

Answer SqliteSession::attempt(const QString& sql)
{
    sqlite3_stmt* prepared = nullptr;
    int result = sqlite3_prepare_v2(m_database.get(), sql.toUtf8().constData(), -1, &prepared, nullptr);
    const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> owned(prepared, sqlite3_finalize);

    const auto columns = std::make_shared<QByteArrayList>();
    for (int column = 0; column < sqlite3_column_count(prepared); ++column)
        columns->append(sqlite3_column_name(prepared, column));
    DbRows rows;
    while (prepared && (result = sqlite3_step(prepared)) == SQLITE_ROW) {
        QByteArrayList values;
        for (int column = 0; column < columns->size(); ++column)
            values << QByteArray(reinterpret_cast<const char*>(sqlite3_column_text(prepared, column)));
        rows.emplace_back(columns, std::move(values));
    }
    if (result == SQLITE_DONE)
        return {rows};

    const QString message = QString::fromUtf8(sqlite3_errmsg(m_database.get()));
    if (result == SQLITE_NOTADB || result == SQLITE_CANTOPEN || result == SQLITE_IOERR)
        throw ConnectionError(say("%1: %2", m_path, message));
    return {.error = SqlError(message, result == SQLITE_BUSY        ? SqlError::lockTimeoutState
                                       : result == SQLITE_INTERRUPT ? SqlError::cancelledState
                                                                    : "")};
}

} // namespace qs
