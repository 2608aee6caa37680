#include "models/db/sqllink.h"

#include "models/db/sqltext.h"
#include "models/sample/format.h"

#include <QFileInfo>
#include <QSqlDriver>
#include <QSqlError>
#include <QSqlField>
#include <QSqlQuery>
#include <QSqlRecord>
#include <QUuid>

namespace qs {

namespace {

class PgLink : public SqlLink
{
public:
    PgLink(PgConnection& connection, Access access) : m_connection(connection), m_access(access) {}

    Dialect dialect() const override { return Dialect::Postgres; }
    QString literal(const QString& text) const override { return quoteLiteral(text); }
    TextRows query(const QString& sql) override
    {
        TextRows rows;
        for (const DbRow& row : m_access == Watch ? m_connection.read({sql}) : m_connection.execute({sql}))
            rows.push_back(row.values());
        return rows;
    }

private:
    PgConnection& m_connection;
    Access m_access;
};

/// Takes a connection off Qt's global list once nothing uses it.
struct ConnectionName {
    const QString text = QUuid::createUuid().toString();
    ~ConnectionName() { QSqlDatabase::removeDatabase(text); }
};

class QtLink : public SqlLink
{
public:
    QtLink(const Endpoint& endpoint, Access access)
        : m_dialect(endpoint.kind == Endpoint::MySql ? Dialect::MySql : Dialect::Sqlite)
    {
        const bool mysql = m_dialect == Dialect::MySql;
        if (!QSqlDatabase::isDriverAvailable(mysql ? "QMYSQL" : "QSQLITE"))
            throw ConnectionError(
                say("Qt's driver is not installed; on Debian it is libqt6sql6-%1", mysql ? "mysql" : "sqlite"));
        m_database = QSqlDatabase::addDatabase(mysql ? "QMYSQL" : "QSQLITE", m_name.text);
        m_database.setDatabaseName(endpoint.database);
        mysql ? prepareMySql(endpoint, access) : prepareSqlite(endpoint, access);
        if (!m_database.open())
            throw ConnectionError(m_database.lastError().databaseText());
        if (mysql)
            run("SET SESSION lock_wait_timeout = 1");
        if (mysql && access == Watch) {
            // Tells the upgrade that this connection is no worker; MySQL has no application_name.
            run("SELECT get_lock(concat('queuescope watcher ', connection_id()), 0)");
            run("SET SESSION TRANSACTION READ ONLY");
            run(run("SELECT version()").at(0).at(0).contains("MariaDB") ? "SET SESSION max_statement_time = 1.5"
                                                                        : "SET SESSION max_execution_time = 1500");
        }
    }

    Dialect dialect() const override { return m_dialect; }
    TextRows query(const QString& sql) override { return run(sql); }
    QString literal(const QString& text) const override
    {
        QSqlField field({}, QMetaType::fromType<QString>());
        field.setValue(QString("").append(text));
        return m_database.driver()->formatValue(field);
    }

private:
    void prepareMySql(const Endpoint& endpoint, Access access)
    {
        m_database.setHostName(endpoint.dialHost());
        m_database.setPort(endpoint.dialPort());
        m_database.setUserName(endpoint.url.userName());
        m_database.setPassword(endpoint.url.password());
        QString options = say("MYSQL_OPT_CONNECT_TIMEOUT=5;MYSQL_OPT_WRITE_TIMEOUT=5;MYSQL_OPT_READ_TIMEOUT=%1",
                              access == Watch ? 5 : 86'400);
        for (const auto& [ours, qts] : {std::pair{"socket", "UNIX_SOCKET"}, {"ca", "SSL_CA"}}) {
            if (!endpoint.option(ours).isEmpty())
                options += say(";%1=%2", qts, endpoint.option(ours));
        }
        m_database.setConnectOptions(options);
    }

    void prepareSqlite(const Endpoint& endpoint, Access access)
    {
        // Opening it for writing would create it.
        if (!QFileInfo(endpoint.database).isFile())
            throw ConnectionError(endpoint.database + ": no such file");
        m_database.setConnectOptions(access == Watch ? "QSQLITE_OPEN_READONLY;QSQLITE_BUSY_TIMEOUT=500"
                                                     : "QSQLITE_BUSY_TIMEOUT=500");
    }

    TextRows run(const QString& sql)
    {
        QSqlQuery query(m_database);
        query.setForwardOnly(true);
        TextRows rows;
        for (query.exec(sql); query.next();) {
            QStringList& row = rows.emplace_back();
            for (int column = 0; column < query.record().count(); ++column)
                row << (query.isNull(column) ? QString() : QString("").append(query.value(column).toString()));
        }
        const QSqlError error = query.lastError();
        if (!error.isValid())
            return rows;
        // MySQL's client errors are the 2000s, and 1053 and 1927 are its goodbyes.
        const int code = error.nativeErrorCode().toInt();
        if (m_dialect == Dialect::MySql && (code / 1000 == 2 || code == 1053 || code == 1927))
            throw ConnectionError(error.databaseText());
        const bool locked = m_dialect == Dialect::MySql ? code == 1205 : code == 5;
        throw SqlError(error.databaseText(), locked ? "55P03" : "");
    }

    Dialect m_dialect;
    ConnectionName m_name;
    QSqlDatabase m_database;
};

} // namespace

QString SqlLink::identifier(const QString& name) const
{
    return dialect() == Dialect::MySql ? '`' + QString(name).replace('`', "``") + '`' : quoteIdentifier(name);
}

TextRows SqlLink::queryFile(const QString& name, const QHash<QString, QString>& pieces)
{
    const char* const folders[]{"postgres/", "mysql/", "sqlite/"};
    return query(sqlFile(folders[static_cast<int>(dialect())] + name, pieces));
}

QString SqlLink::value(const QString& sql)
{
    const TextRows rows = query(sql);
    return rows.empty() ? QString() : rows.front().value(0);
}

std::unique_ptr<SqlLink> linkTo(PgConnection& connection, SqlLink::Access access)
{
    return std::make_unique<PgLink>(connection, access);
}

std::unique_ptr<SqlLink> linkTo(const Endpoint& endpoint, SqlLink::Access access)
{
    return std::make_unique<QtLink>(endpoint, access);
}

} // namespace qs
