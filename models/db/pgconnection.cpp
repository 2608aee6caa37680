#include "models/db/pgconnection.h"

#include "models/db/pgconnect.h"
#include "models/db/sqltext.h"
#include "models/sample/format.h"

#include <libpq-fe.h>

#ifdef Q_OS_WIN
#include <winsock2.h>
#define poll WSAPoll
#else
#include <poll.h>
#endif

namespace qs {

namespace {

/// Keeps the bytes alive behind the char pointers that libpq wants.
class CStrings
{
public:
    explicit CStrings(const QStringList& texts)
    {
        for (const QString& text : texts)
            m_bytes << text.toUtf8();
        for (const QByteArray& bytes : std::as_const(m_bytes))
            m_pointers.push_back(bytes.constData());
        m_pointers.push_back(nullptr);
    }
    const char* const* data() const { return m_pointers.data(); }

private:
    QByteArrayList m_bytes;
    std::vector<const char*> m_pointers;
};

} // namespace

PgConnection::PgConnection(const ConnectionSpec& spec, const QString& application, std::stop_token stop)
    : m_connection(connectToPostgres(spec, application, stop)), m_stop(std::move(stop))
{
}

std::vector<Answer> PgConnection::readAll(const std::vector<Statement>& statements, Planner planner)
{
    const Statement limits{sqlFile("postgres/watch_limits"),
                           {QString::number(toMilliseconds(statementTimeout).count()),
                            planner == Planner::Free ? "on" : "off",
                            QString::number(toMilliseconds(lockTimeout).count())}};
    const Statement cost{sqlFile("postgres/transaction_cost")};

    constexpr size_t opening = 3;
    std::vector<Answer> answers;
    while (answers.size() < statements.size()) {
        const Statement counter = m_rowCounter && m_countsReads ? *m_rowCounter : Statement{"SELECT"};
        std::vector<Statement> batch{{"BEGIN ISOLATION LEVEL READ COMMITTED, READ ONLY"}, limits, counter};
        batch.insert(batch.end(), statements.begin() + std::ssize(answers), statements.end());
        batch.insert(batch.end(), {counter, cost, {"COMMIT"}});

        const auto started = std::chrono::steady_clock::now();
        const std::vector<Answer> got = pipeline(batch);
        ++m_roundTrips;
        // What the transaction's own clock leaves out: reading the request, the commit and the reply.
        m_serverTime += 300us;
        if (const auto& error = got.back().error) {
            // Waiting for a lock costs the server nothing.
            m_serverTime += std::max<Seconds>(
                std::chrono::steady_clock::now() - started - (error->isLockTimeout() ? lockTimeout : 0s), 0s);
            execute({"ROLLBACK"}, silenceTimeout);
        } else {
            m_serverTime += got[got.size() - 2].rows.at(0).seconds("seconds").value_or(0s);
            const auto grown = [&](const char* column) {
                return got[got.size() - 3].rows.at(0).integer(column) - got[opening - 1].rows.at(0).integer(column);
            };
            m_rowsRead += grown("rows");
            m_buffersRead += grown("buffers");
        }
        if (const auto& error = got.back().error;
            error && error->isDenied() && got.size() == opening && std::exchange(m_countsReads, false))
            continue;
        if (const auto& error = got.back().error; error && got.size() <= opening)
            throw SqlError(*error);
        // The statements behind one that failed did not run; the next round sends them again.
        for (size_t i = opening; i < got.size() && answers.size() < statements.size(); ++i)
            answers.push_back(got[i]);
    }
    return answers;
}

DbRows PgConnection::read(const Statement& statement, Planner planner)
{
    return readAll({statement}, planner).front().get();
}

DbRows PgConnection::execute(const Statement& statement, Seconds patience)
{
    if (!statement.parameters.isEmpty())
        return executeOne(statement, patience);
    if (!PQsendQuery(m_connection.get(), statement.sql.toUtf8().constData()))
        failConnection();
    return receive(patience).get();
}

DbRows PgConnection::executeOne(const Statement& statement, Seconds patience)
{
    send(statement);
    return receive(patience).get();
}

QMap<QString, QString> PgConnection::effectiveOptions() const
{
    pg_conn* connection = m_connection.get();
    QMap<QString, QString> options = takeOptions(PQconninfo(connection));
    options.insert({{"host", PQhost(connection)}, {"port", PQport(connection)}, {"password", PQpass(connection)}});
    if (!PQsslInUse(connection))
        options["sslmode"] = "disable";
    else if (!options["sslmode"].startsWith("verify"))
        options["sslmode"] = "require";
    return options;
}

int PgConnection::serverVersion() const
{
    return PQserverVersion(m_connection.get());
}

int PgConnection::backendPid() const
{
    return PQbackendPID(m_connection.get());
}

/// Answers up to and including the first error.
std::vector<Answer> PgConnection::pipeline(const std::vector<Statement>& statements)
{
    if (!PQenterPipelineMode(m_connection.get()))
        failConnection();
    for (const Statement& statement : statements)
        send(statement);
    if (!PQpipelineSync(m_connection.get()))
        failConnection();

    std::vector<Answer> answers;
    for (size_t i = 0; i < statements.size(); ++i) {
        Answer answer = receive(silenceTimeout);
        if (answers.empty() || !answers.back().error)
            answers.push_back(std::move(answer));
    }
    nextResult(std::chrono::steady_clock::now() + silenceTimeout); // the sync marker
    if (!PQexitPipelineMode(m_connection.get()))
        failConnection();
    return answers;
}

void PgConnection::send(const Statement& statement)
{
    if (!PQsendQueryParams(m_connection.get(), statement.sql.toUtf8().constData(),
                           static_cast<int>(statement.parameters.size()), nullptr,
                           CStrings(statement.parameters).data(), nullptr, nullptr, 0))
        failConnection();
}

Answer PgConnection::receive(Seconds patience)
{
    const Deadline deadline = std::chrono::steady_clock::now() + patience;
    Answer answer;
    while (const auto result = nextResult(deadline)) {
        const auto field = [&](int code) { return QString::fromUtf8(PQresultErrorField(result.get(), code)); };
        if (PQresultStatus(result.get()) == PGRES_FATAL_ERROR) {
            if (field(PG_DIAG_SEVERITY_NONLOCALIZED) != u"ERROR")
                throw ConnectionError(oneLine(QString::fromUtf8(PQresultErrorMessage(result.get()))));
            answer.error.emplace(field(PG_DIAG_MESSAGE_PRIMARY), field(PG_DIAG_SQLSTATE));
        } else if (PQresultStatus(result.get()) == PGRES_TUPLES_OK) {
            answer.rows.clear();
            for (int row = 0; row < PQntuples(result.get()); ++row)
                answer.rows.emplace_back(result, row);
        }
    }
    return answer;
}

std::shared_ptr<pg_result> PgConnection::nextResult(Deadline deadline)
{
    pg_conn* connection = m_connection.get();
    while (PQisBusy(connection)) {
        const int unsent = PQflush(connection);
        if (unsent < 0)
            failConnection();
        if (!PQisBusy(connection)) // flushing also reads
            break;
        waitForSocket(true, unsent > 0, deadline);
        if (!PQconsumeInput(connection))
            failConnection();
    }
    return {PQgetResult(connection), PQclear};
}

void PgConnection::waitForSocket(bool readable, bool writable, Deadline deadline)
{
    constexpr int sliceMilliseconds = 50;
    pollfd socket{};
    socket.fd = PQsocket(m_connection.get());
    socket.events = static_cast<short>((readable ? POLLIN : 0) | (writable ? POLLOUT : 0));
    if (socket.fd < 0)
        failConnection();
    while (!m_stop.stop_requested()) {
        if (poll(&socket, 1, sliceMilliseconds) > 0)
            return;
        if (m_whileWaiting)
            m_whileWaiting();
        if (std::chrono::steady_clock::now() > deadline)
            throw ConnectionError(
                say("timed out: no answer from %1 port %2", PQhost(m_connection.get()), PQport(m_connection.get())));
    }
    throw ConnectionError("stopped");
}

void PgConnection::failConnection() const
{
    // libpq repeats itself for each address and TLS mode, and indents its hints.
    QStringList lines = QString::fromUtf8(PQerrorMessage(m_connection.get())).split('\n', Qt::SkipEmptyParts);
    lines.removeIf([](const QString& line) { return line.startsWith('\t'); });
    lines.removeDuplicates();
    throw ConnectionError(lines.isEmpty() ? "the connection is closed" : lines.join("; ").simplified());
}

} // namespace qs
