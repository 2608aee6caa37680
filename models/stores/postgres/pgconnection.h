#pragma once

#include "models/stores/connectionspec.h"
#include "models/stores/storesession.h"

#include <QStringList>

#include <functional>
#include <stop_token>

struct pg_conn;
struct pg_result;

namespace qs {

/// A non-blocking libpq connection for one thread. Every wait has a deadline and ends when the token asks to stop.
class PgConnection : public StoreSession
{
public:
    static constexpr Seconds lockTimeout = 100ms;

    PgConnection(const ConnectionSpec& spec, const QString& application, std::stop_token stop = {});

    /// Each batch is a read-only transaction that leaves nothing on the session.
    std::vector<Reply> run(const std::vector<Batch>& batches) override;
    void ping() override;
    Peer peer() const override { return {serverVersion(), address()}; }

    /// Runs a statement that may write, or a script if it has no parameters. Returns the last rows.
    DbRows execute(const Statement& statement, Seconds patience = 2min);

    /// As execute, but the server refuses more than one statement.
    DbRows executeOne(const Statement& statement, Seconds patience);
    /// Called about every 50 ms while the server is busy. It may throw.
    void setWhileWaiting(std::function<void()> call) { m_whileWaiting = std::move(call); }
    /// Asks the server to cancel the running statement, by a request that takes no connection slot. It blocks.
    void requestCancel();

    /// The options in force, from whatever file or variable they came. They include the password.
    QMap<QString, QString> effectiveOptions() const;
    /// "host:port".
    QString address() const;
    int serverVersion() const;
    int backendPid() const;

private:
    using Deadline = std::chrono::time_point<std::chrono::steady_clock, Seconds>;

    std::vector<Statement> asTransaction(const Batch& batch, Seconds lockWait) const;
    /// Sends them as one segment of the pipeline, and takes their answers.
    void sendSegment(const std::vector<Statement>& statements);
    std::vector<Answer> receiveSegment(size_t statements);
    void send(const Statement& statement);
    /// The next statement's outcome, waiting at most that long for it.
    Answer receive(Seconds patience);
    std::shared_ptr<pg_result> nextResult(Deadline deadline);
    void waitForSocket(bool writable, Deadline deadline);
    [[noreturn]] void failConnection() const;

    std::unique_ptr<pg_conn, void (*)(pg_conn*)> m_connection;
    std::stop_token m_stop;
    std::function<void()> m_whileWaiting;
};

} // namespace qs
