#include "models/stores/sql/sqllink.h"

#include "models/stores/mysql/mysqllink.h"
#include "models/stores/mysql/mysqlsession.h"
#include "models/stores/sqlite/sqlitelink.h"
#include "models/stores/sqlite/sqlitesession.h"
#include "models/text/sqltext.h"

namespace qs {

namespace {

class PgLink : public SqlLink
{
public:
    PgLink(PgConnection& connection, Access access) : m_connection(connection), m_access(access) {}

    Dialect dialect() const override { return Dialect::Postgres; }

    TextRows query(const QString& sql) override
    {
        return textsOf(m_access == Watch ? m_connection.read({sql})
                       : m_access == Act ? m_connection.execute({sql}, silenceTimeout)
                                         : m_connection.execute({sql}));
    }

private:
    PgConnection& m_connection;
    Access m_access;
};

class WatchingLink : public SqlLink
{
public:
    explicit WatchingLink(const Endpoint& endpoint) : m_dialect(dialectOf(endpoint)), m_session(sessionTo(endpoint)) {}

    Dialect dialect() const override { return m_dialect; }
    TextRows query(const QString& sql) override { return textsOf(m_session->read({sql})); }

private:
    Dialect m_dialect;
    std::unique_ptr<StoreSession> m_session;
};

} // namespace

TextRows textsOf(const DbRows& rows)
{
    TextRows texts;
    for (const DbRow& row : rows)
        texts.push_back(row.values());
    return texts;
}

TextRows SqlLink::queryFile(const QString& name, const QHash<QString, QString>& pieces)
{
    return query(sqlFile(dialectName(dialect()) + '/' + name, pieces));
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
    if (access == SqlLink::Watch)
        return std::make_unique<WatchingLink>(endpoint);
    return endpoint.kind == Endpoint::MySql ? mySqlLink(endpoint, access == SqlLink::Act)
                                            : sqliteLink(endpoint.database);
}

std::unique_ptr<StoreSession> sessionTo(const Endpoint& endpoint, const std::stop_token& stop)
{
    if (endpoint.kind == Endpoint::MySql)
        return std::make_unique<MySqlSession>(endpoint, stop);
    return std::make_unique<SqliteSession>(endpoint.database, stop);
}

} // namespace qs
