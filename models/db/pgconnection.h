#pragma once

#include "models/db/budget.h"
#include "models/db/connectionspec.h"
#include "models/db/result.h"

#include <QStringList>

#include <functional>
#include <stop_token>

struct pg_conn;

namespace qs {

struct Statement {
    QString sql;
    QStringList parameters;
};

enum class Planner {
    Free,
    /// Steers away from sequential scans, bitmaps and sorts, which a LIMIT does not bound.
    IndexesOnly,
};

/// A non-blocking libpq connection for one thread. Every wait has a deadline and ends when the token asks to stop.
class PgConnection
{
public:
    static constexpr Seconds statementTimeout = 1500ms;
    static constexpr Seconds lockTimeout = 100ms;
    static constexpr Seconds silenceTimeout = 5s;

    PgConnection(const ConnectionSpec& spec, const QString& application, std::stop_token stop = {});

    /// Watches: one round trip in one read-only, time-limited transaction that leaves nothing on the session.
    /// A statement that fails costs only its own answer.
    std::vector<Answer> readAll(const std::vector<Statement>& statements, Planner planner = Planner::Free);
    /// As readAll, for one statement; throws its SqlError.
    DbRows read(const Statement& statement, Planner planner = Planner::Free);

    /// Runs a statement that may write, or a script if it has no parameters. Returns the last rows.
    DbRows execute(const Statement& statement, Seconds patience = 2min);

    /// As execute, but the server refuses more than one statement.
    DbRows executeOne(const Statement& statement, Seconds patience);
    /// Called about every 50 ms while the server is busy. It may throw.
    void setWhileWaiting(std::function<void()> call) { m_whileWaiting = std::move(call); }

    /// The options in force, from whatever file or variable they came. They include the password.
    QMap<QString, QString> effectiveOptions() const;
    int serverVersion() const;
    int backendPid() const;
    /// Time that the server has spent on this connection's reads, planning included.
    Seconds serverTime() const { return m_serverTime; }

    int roundTrips() const { return m_roundTrips; }
    /// What its questions answer to; null for none.
    Budget* budget() const { return m_budget; }
    void setBudget(Budget* budget) { m_budget = budget; }

    /// Brackets each later read with this statement, whose `rows` and `buffers` say what this backend has read so far.
    void countRowsReadFrom(std::optional<Statement> counter) { m_rowCounter = std::move(counter); }
    qint64 rowsRead() const { return m_rowsRead; }
    qint64 buffersRead() const { return m_buffersRead; }
    /// False once the server has denied that statement.
    bool countsReads() const { return m_countsReads; }

private:
    using Deadline = std::chrono::time_point<std::chrono::steady_clock, Seconds>;

    std::vector<Answer> pipeline(const std::vector<Statement>& statements);
    void send(const Statement& statement);
    /// The next statement's outcome, waiting at most that long for it.
    Answer receive(Seconds patience);
    std::shared_ptr<pg_result> nextResult(Deadline deadline);
    void waitForSocket(bool readable, bool writable, Deadline deadline);
    [[noreturn]] void failConnection() const;

    std::unique_ptr<pg_conn, void (*)(pg_conn*)> m_connection;
    std::stop_token m_stop;
    std::function<void()> m_whileWaiting;
    Seconds m_serverTime{};
    std::optional<Statement> m_rowCounter;
    qint64 m_rowsRead = 0;
    qint64 m_buffersRead = 0;
    bool m_countsReads = true;
    int m_roundTrips = 0;
    Budget* m_budget = nullptr;
};

} // namespace qs
