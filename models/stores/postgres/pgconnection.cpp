#include "models/stores/postgres/pgconnection.h"

#include "models/figures/format.h"
#include "models/stores/postgres/pgconnect.h"
#include "models/text/sqltext.h"

#include <libpq-fe.h>

#include <array>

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

ErrorKind kindOfState(const QString& state)
{
    static const QHash<QString, ErrorKind> kinds{
        {"42501", ErrorKind::Denied},    {"55P03", ErrorKind::Locked},      {"40P01", ErrorKind::Deadlock},
        {"57014", ErrorKind::Cancelled}, {"23505", ErrorKind::Conflict},    {"23503", ErrorKind::Conflict},
        {"23P01", ErrorKind::Conflict},  {"42P01", ErrorKind::NoSuchTable}, {"22P02", ErrorKind::BadValue},
        {"22003", ErrorKind::BadValue},  {"0A000", ErrorKind::NotSupported}};
    return kinds.value(state, ErrorKind::Other);
}

} // namespace

PgConnection::PgConnection(const ConnectionSpec& spec, const QString& application, std::stop_token stop)
    : m_connection(connectToPostgres(spec, application, stop)), m_stop(std::move(stop))
{
}

std::vector<Statement> PgConnection::asTransaction(const Batch& batch, Seconds lockWait) const
{
    const auto milliseconds = [](Seconds span) { return QString::number(toMilliseconds(span).count()); };
    std::vector<Statement> statements{
        {"BEGIN ISOLATION LEVEL READ COMMITTED, READ ONLY"},
        {sqlFile("postgres/watch_limits"),
         {milliseconds(batch.timeLimit), batch.planner == Planner::Free ? "on" : "off", milliseconds(lockWait)}}};
    if (batch.readsStatistics && serverVersion() < 150000)
        statements.push_back({sqlFile("postgres/await_statistics")});
    statements.insert(statements.end(), batch.statements.begin(), batch.statements.end());
    statements.push_back({sqlFile("postgres/transaction_cost")});
    return statements;
}

std::vector<Reply> PgConnection::run(const std::vector<Batch>& batches)
{
    // What a transaction's own clock leaves out: reading the request, the commit and the reply.
    constexpr Seconds unclocked = 150us;
    if (batches.empty())
        return {};
    if (!PQenterPipelineMode(m_connection.get()))
        failConnection();

    // However many tables are locked, the waits for them add up to about a second.
    const Seconds lockWait = std::clamp<Seconds>(1.0s / batches.size(), 2ms, lockTimeout);
    std::vector<size_t> lengths;
    for (const Batch& batch : batches) {
        std::vector<Statement> segment = asTransaction(batch, lockWait);
        // A failure skips the rest of its segment, so the next one ends the transaction. That also keeps a pooler on
        // one server connection until the last.
        if (!lengths.empty())
            segment.insert(segment.begin(), {"COMMIT"});
        sendSegment(segment);
        lengths.push_back(segment.size());
    }
    sendSegment({{"COMMIT"}});
    countRoundTrip();

    std::vector<Reply> replies;
    for (const Batch& batch : batches) {
        const std::vector<Answer> answers = receiveSegment(lengths[replies.size()]);
        const auto own = answers.end() - 1 - std::ssize(batch.statements);
        Reply reply{{own, answers.end() - 1}};
        Seconds took = 1ms;
        if (const auto& error = answers.back().error; !error) {
            const DbRow& clock = answers.back().rows.at(0);
            reply.serverTime = clock.number("began").value_or(0);
            took = clock.seconds("seconds").value_or(0s);
        } else if (error->isCancelled()) {
            took = batch.timeLimit;
        }
        const DbRows& before = std::prev(own)->rows;
        const Seconds slept = before.empty() ? 0s : before.front().seconds("slept").value_or(0s);
        reply.cost = std::max<Seconds>(took - slept, 0s) + unclocked;
        replies.push_back(answered(std::move(reply), took));
    }
    receiveSegment(1);
    if (!PQexitPipelineMode(m_connection.get()))
        failConnection();
    return replies;
}

void PgConnection::ping()
{
    execute({"SELECT"}, silenceTimeout);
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

void PgConnection::requestCancel()
{
    const std::unique_ptr<PGcancel, void (*)(PGcancel*)> request(PQgetCancel(m_connection.get()), PQfreeCancel);
    std::array<char, 256> why{};
    if (!request || !PQcancel(request.get(), why.data(), why.size()))
        throw ConnectionError("cannot cancel the statement: " + oneLine(QString::fromUtf8(why.data())));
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

QString PgConnection::address() const
{
    return say("%1:%2", PQhost(m_connection.get()), PQport(m_connection.get()));
}

int PgConnection::serverVersion() const
{
    return PQserverVersion(m_connection.get());
}

int PgConnection::backendPid() const
{
    return PQbackendPID(m_connection.get());
}

void PgConnection::sendSegment(const std::vector<Statement>& statements)
{
    for (const Statement& statement : statements)
        send(statement);
    if (!PQpipelineSync(m_connection.get()))
        failConnection();
}

std::vector<Answer> PgConnection::receiveSegment(size_t statements)
{
    std::vector<Answer> answers;
    while (answers.size() < statements) {
        Answer answer = receive(silenceTimeout);
        answers.push_back(!answers.empty() && answers.back().error ? answers.back() : std::move(answer));
    }
    nextResult(std::chrono::steady_clock::now() + silenceTimeout); // the sync marker
    return answers;
}

void PgConnection::send(const Statement& statement)
{
    if (!PQsendQueryParams(m_connection.get(), statement.sql.toUtf8().constData(),
                           static_cast<int>(statement.parameters.size()), nullptr,
                           CStrings(statement.parameters).data(), nullptr, nullptr, 0))
        failConnection();
}

static DbRows rowsOf(const pg_result* result)
{
    const auto columns = std::make_shared<QByteArrayList>();
    for (int column = 0; column < PQnfields(result); ++column)
        columns->append(PQfname(result, column));
    DbRows rows;
    for (int row = 0; row < PQntuples(result); ++row) {
        QByteArrayList values;
        for (int column = 0; column < columns->size(); ++column)
            values << (PQgetisnull(result, row, column) ? QByteArray() : QByteArray(PQgetvalue(result, row, column)));
        rows.emplace_back(columns, std::move(values));
    }
    return rows;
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
            answer.error.emplace(field(PG_DIAG_MESSAGE_PRIMARY), kindOfState(field(PG_DIAG_SQLSTATE)));
        } else if (PQresultStatus(result.get()) == PGRES_TUPLES_OK) {
            answer.rows = rowsOf(result.get());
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
        waitForSocket(unsent > 0, deadline);
        if (!PQconsumeInput(connection))
            failConnection();
    }
    return {PQgetResult(connection), PQclear};
}

void PgConnection::waitForSocket(bool writable, Deadline deadline)
{
    constexpr int sliceMilliseconds = 50;
    pollfd socket{};
    socket.fd = PQsocket(m_connection.get());
    socket.events = static_cast<short>(POLLIN | (writable ? POLLOUT : 0));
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
    throw ConnectionError(lastErrorOf(m_connection.get()));
}

} // namespace qs
