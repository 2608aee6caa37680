#include "models/db/qtdatabase.h"

#include "models/sample/format.h"

#include <QFileInfo>
#include <QSqlDatabase>
#include <QSqlError>
#include <QSqlQuery>
#include <QSqlRecord>
#include <QUuid>

namespace qs {

struct QtDatabase::Connection {
    const QString name = QUuid::createUuid().toString();
    QSqlDatabase database;

    ~Connection()
    {
        database = QSqlDatabase();
        QSqlDatabase::removeDatabase(name);
    }
};

namespace {

void prepareMySql(QSqlDatabase& database, const Endpoint& endpoint, bool onlyWatches)
{
    database.setHostName(endpoint.dialHost());
    database.setPort(endpoint.dialPort());
    database.setUserName(endpoint.url.userName());
    database.setPassword(endpoint.url.password());
    QString options = say("MYSQL_OPT_CONNECT_TIMEOUT=5;MYSQL_OPT_WRITE_TIMEOUT=5;MYSQL_OPT_READ_TIMEOUT=%1",
                          onlyWatches ? 5 : 86'400);
    for (const auto& [ours, qts] : {std::pair{"socket", "UNIX_SOCKET"}, {"ca", "SSL_CA"}}) {
        if (!endpoint.option(ours).isEmpty())
            options += say(";%1=%2", qts, endpoint.option(ours));
    }
    database.setConnectOptions(options);
}

void prepareSqlite(QSqlDatabase& database, const Endpoint& endpoint, bool onlyWatches)
{
    // Opening it for writing would create it.
    if (!QFileInfo(endpoint.database).isFile())
        throw ConnectionError(endpoint.database + ": no such file");
    database.setConnectOptions(onlyWatches ? "QSQLITE_OPEN_READONLY;QSQLITE_BUSY_TIMEOUT=500"
                                           : "QSQLITE_BUSY_TIMEOUT=500");
}

DbRows takeRows(QSqlQuery& query)
{
    const QSqlRecord record = query.record();
    const auto columns = std::make_shared<QByteArrayList>();
    for (int column = 0; column < record.count(); ++column)
        columns->append(record.fieldName(column).toUtf8());
    DbRows rows;
    while (query.next()) {
        QByteArrayList values;
        for (int column = 0; column < columns->size(); ++column)
            values << (query.isNull(column) ? QByteArray()
                                            : QByteArray("").append(query.value(column).toString().toUtf8()));
        rows.emplace_back(columns, std::move(values));
    }
    return rows;
}

SqlError refusalFrom(Dialect dialect, const QSqlError& error)
{
    const int code = error.nativeErrorCode().toInt();
    if (dialect == Dialect::Sqlite)
        return {error.databaseText(), code % 256 == 5                             ? SqlError::lockTimeoutState
                                      : error.databaseText().startsWith("UNIQUE") ? SqlError::conflictState
                                                                                  : ""};
    // MySQL's client errors are the 2000s, and 1053 and 1927 are its goodbyes.
    if (code / 1000 == 2 || code == 1053 || code == 1927)
        throw ConnectionError(error.databaseText());
    if (code == 1062 || code == 1213)
        return {error.databaseText(), code == 1062 ? SqlError::conflictState : SqlError::lockTimeoutState};
    const bool timedOut = code == 1969 || code == 3024;
    return {error.databaseText(), timedOut ? SqlError::cancelledState : code == 1205 ? SqlError::lockTimeoutState : ""};
}

} // namespace

QtDatabase::QtDatabase(const Endpoint& endpoint, bool onlyWatches)
    : m_dialect(endpoint.kind == Endpoint::MySql ? Dialect::MySql : Dialect::Sqlite),
      m_connection(std::make_unique<Connection>())
{
    const bool mysql = m_dialect == Dialect::MySql;
    const char* driver = mysql ? "QMYSQL" : "QSQLITE";
    if (!QSqlDatabase::isDriverAvailable(driver))
        throw ConnectionError("Qt's driver is not installed; on Debian it is libqt6sql6-" + dialectName(m_dialect));
    QSqlDatabase& database = m_connection->database = QSqlDatabase::addDatabase(driver, m_connection->name);
    database.setDatabaseName(endpoint.database);
    mysql ? prepareMySql(database, endpoint, onlyWatches) : prepareSqlite(database, endpoint, onlyWatches);
    if (!database.open())
        throw ConnectionError(database.lastError().databaseText());
    if (!mysql)
        return;

    const bool mariadb =
        run("SET SESSION lock_wait_timeout = 1; SELECT version()").back().texts().at(0).contains("MariaDB");
    // MySQL would give a table's next id as it was up to a day ago, and round "now" up into the future.
    if (!mariadb)
        run("SET SESSION information_schema_stats_expiry = 0, "
            "sql_mode = concat_ws(',', nullif(@@sql_mode, ''), 'TIME_TRUNCATE_FRACTIONAL')");
    // The lock tells an upgrade that this connection is no worker; MySQL has no application_name.
    if (onlyWatches)
        run(say("SELECT get_lock(concat('queuescope watcher ', connection_id()), 0); "
                "SET SESSION TRANSACTION READ ONLY; SET SESSION %1",
                mariadb ? "max_statement_time = 1.5" : "max_execution_time = 1500"))
            .back()
            .get();
}

QtDatabase::~QtDatabase() = default;

std::vector<Answer> QtDatabase::run(const QString& sql)
{
    QSqlQuery query(m_connection->database);
    query.setForwardOnly(true);
    // Otherwise a DECIMAL, such as a sum, passes through a double and comes out as "1e+06".
    query.setNumericalPrecisionPolicy(QSql::HighPrecision);
    std::vector<Answer> answers;
    for (bool more = query.exec(sql); more; more = query.nextResult()) {
        DbRows rows = takeRows(query);
        if (query.lastError().isValid())
            break;
        answers.push_back({std::move(rows)});
    }
    if (query.lastError().isValid() || answers.empty())
        answers.push_back({.error = refusalFrom(m_dialect, query.lastError())});
    return answers;
}

} // namespace qs
