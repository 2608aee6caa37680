#include "models/stores/mysql/mysqlconnection.h"

#include "models/figures/format.h"
#include "models/stores/storesession.h"
#include "models/stores/tls.h"

#include <QEventLoop>
#include <QSslSocket>
#include <QtEndian>
#include <errmsg.h>
#include <mysql.h>
#include <mysqld_error.h>
#include <poll.h>
#include <sys/socket.h>

namespace qs {

namespace {

constexpr unsigned mySqlSilenceSeconds = static_cast<unsigned>(StoreSession::silenceTimeout.count());

/// The client library checks a certificate against the address that it dials, which for a tunnel is ours. So it is
/// checked here against the real host, and the library is told to accept no other.
QByteArray fingerprintBehindTunnel(const Endpoint& endpoint)
{
    constexpr int wait = mySqlSilenceSeconds * 1000;
    const QEventLoop givesThisThreadADispatcher;
    QSslSocket socket;
    socket.setSslConfiguration(tlsConfigurationFor(endpoint));
    socket.setPeerVerifyName(endpoint.url.host());
    socket.connectToHost(endpoint.dialHost(), endpoint.dialPort());
    if (socket.waitForReadyRead(wait)) {
        socket.readAll();
        // The protocol's SSLRequest: its length, its number, and the capabilities that it needs.
        QByteArray request = QByteArray::fromHex("20000001").leftJustified(36, '\0');
        qToLittleEndian<quint32>(CLIENT_PROTOCOL_41 | CLIENT_SSL | CLIENT_SECURE_CONNECTION, request.data() + 4);
        request[12] = 45; // utf8mb4
        socket.write(request);
        socket.flush();
        socket.startClientEncryption();
    }
    if (!socket.waitForEncrypted(wait))
        throw ConnectionError(say("no TLS with %1: %2", endpoint.url.host(), socket.errorString()));
    return socket.peerCertificate().digest(QCryptographicHash::Sha1).toHex();
}

void requireTls(MYSQL* client, const Endpoint& endpoint)
{
    const my_bool yes = 1;
    mysql_options(client, MYSQL_OPT_SSL_ENFORCE, &yes);
    if (endpoint.tunnelPort != 0) {
        mysql_options(client, MARIADB_OPT_TLS_PEER_FP, fingerprintBehindTunnel(endpoint).constData());
        return;
    }
    tlsConfigurationFor(endpoint); // for its error, which names the file
    mysql_options(client, MYSQL_OPT_SSL_CA, endpoint.option("ca").toUtf8().constData());
    mysql_options(client, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &yes);
}

MYSQL* newMySqlClient()
{
    // Left to mysql_init, it is not safe on two threads at once.
    [[maybe_unused]] static const int isSetUp = mysql_library_init(0, nullptr, nullptr);
    return mysql_init(nullptr);
}

DbRows rowsOfResult(MYSQL_RES* result)
{
    const auto columns = std::make_shared<QByteArrayList>();
    while (const MYSQL_FIELD* field = mysql_fetch_field(result))
        columns->append(field->name);
    DbRows rows;
    while (MYSQL_ROW row = mysql_fetch_row(result)) {
        const unsigned long* lengths = mysql_fetch_lengths(result);
        QByteArrayList values;
        for (int column = 0; column < columns->size(); ++column)
            values << QByteArray(row[column], static_cast<qsizetype>(lengths[column]));
        rows.emplace_back(columns, std::move(values));
    }
    return rows;
}

} // namespace

MySqlConnection::MySqlConnection(const Endpoint& endpoint, std::stop_token stop)
    : m_client(newMySqlClient(), mysql_close), m_stop(std::move(stop))
{
    MYSQL* client = m_client.get();
    for (const mysql_option limit : {MYSQL_OPT_CONNECT_TIMEOUT, MYSQL_OPT_READ_TIMEOUT, MYSQL_OPT_WRITE_TIMEOUT})
        mysql_options(client, limit, &mySqlSilenceSeconds);
    const unsigned sendsLocalFiles = 0;
    mysql_options(client, MYSQL_OPT_LOCAL_INFILE, &sendsLocalFiles);
    mysql_options(client, MYSQL_SET_CHARSET_NAME, "utf8mb4");
    const QByteArray socket = endpoint.option("socket").toUtf8();
    const bool needsTls = !endpoint.option("ca").isNull();
    // The library takes "localhost" for the default socket, which may be another server than the one on that port.
    if (const unsigned tcp = MYSQL_PROTOCOL_TCP; socket.isEmpty() && (endpoint.url.port() > 0 || needsTls))
        mysql_options(client, MYSQL_OPT_PROTOCOL, &tcp);
    if (needsTls)
        requireTls(client, endpoint);

    if (!mysql_real_connect(client, endpoint.dialHost().toUtf8().constData(),
                            endpoint.url.userName().toUtf8().constData(), endpoint.url.password().toUtf8().constData(),
                            endpoint.database.toUtf8().constData(), endpoint.dialPort(),
                            socket.isEmpty() ? nullptr : socket.constData(), CLIENT_MULTI_STATEMENTS))
        throw LoginRefused(lastError().message());
    if (needsTls && !mysql_get_ssl_cipher(client))
        throw ConnectionError(say("no TLS with %1", endpoint.url.host()));

    // The names again, for the collation that this server gives to literals.
    m_isMariaDb = run("SET NAMES utf8mb4, SESSION lock_wait_timeout = 1; SELECT version()")
                      .back()
                      .texts()
                      .at(0)
                      .contains("MariaDB");
    // MySQL would give a table's next id as it was up to a day ago, and round "now" up into the future.
    if (!m_isMariaDb)
        run("SET SESSION information_schema_stats_expiry = 0, "
            "sql_mode = concat_ws(',', nullif(@@sql_mode, ''), 'TIME_TRUNCATE_FRACTIONAL')");
}

std::vector<Answer> MySqlConnection::run(const QString& sql, const std::function<void()>& whileWaiting)
{
    MYSQL* client = m_client.get();
    // Not mariadb_cancel(), which would race with this thread for the client's memory.
    pollfd socket{static_cast<int>(mysql_get_socket(client)), POLLIN, 0};
    const std::stop_callback hangUp(m_stop, [number = socket.fd] { ::shutdown(number, SHUT_RDWR); });
    const QByteArray text = sql.toUtf8();
    int status = mysql_send_query(client, text.constData(), text.size());
    while (status == 0 && whileWaiting && ::poll(&socket, 1, 50) <= 0)
        whileWaiting();

    std::vector<Answer> answers;
    for (status = status == 0 ? mysql_read_query_result(client) : 1; status == 0; status = mysql_next_result(client)) {
        const std::unique_ptr<MYSQL_RES, void (*)(MYSQL_RES*)> result(mysql_store_result(client), mysql_free_result);
        if (mysql_errno(client) != 0)
            break;
        answers.push_back({result ? rowsOfResult(result.get()) : DbRows()});
    }
    if (mysql_errno(client) != 0 || answers.empty())
        answers.push_back({.error = lastError()});
    return answers;
}

SqlError MySqlConnection::lastError() const
{
    constexpr unsigned mySqlTimedOut = 3024;
    constexpr unsigned mySqlClientWasIdle = 4031;
    const unsigned code = mysql_errno(m_client.get());
    const QString message = QString::fromUtf8(mysql_error(m_client.get()));
    if ((code >= CR_MIN_ERROR && code <= CR_MAX_ERROR) || code == ER_SERVER_SHUTDOWN || code == ER_CONNECTION_KILLED ||
        code == mySqlClientWasIdle)
        throw ConnectionError(message);
    switch (code) {
    case ER_DUP_ENTRY:
    case ER_NO_REFERENCED_ROW_2:
    case ER_ROW_IS_REFERENCED_2:
        return SqlError(message, ErrorKind::Conflict);
    case ER_LOCK_WAIT_TIMEOUT:
    case ER_LOCK_DEADLOCK:
        return SqlError(message, ErrorKind::Locked);
    case ER_STATEMENT_TIMEOUT:
    case mySqlTimedOut:
        return SqlError(message, ErrorKind::Cancelled);
    case ER_SPECIFIC_ACCESS_DENIED_ERROR:
    case ER_TABLEACCESS_DENIED_ERROR:
        return SqlError(message, ErrorKind::Denied);
    default:
        return SqlError(message);
    }
}

} // namespace qs
