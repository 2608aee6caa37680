#include "models/db/sqllink.h"

#include "models/db/qtdatabase.h"
#include "models/db/sqltext.h"

namespace qs {

namespace {

class PgLink : public SqlLink
{
public:
    PgLink(PgConnection& connection, Access access) : m_connection(connection), m_access(access) {}

    Dialect dialect() const override { return Dialect::Postgres; }

    TextRows query(const QString& sql) override
    {
        return textsOf(m_access == Watch ? m_connection.read({sql}) : m_connection.execute({sql}));
    }

private:
    PgConnection& m_connection;
    Access m_access;
};

class QtLink : public SqlLink
{
public:
    QtLink(const Endpoint& endpoint, Access access) : m_database(endpoint, access == Watch) {}
    Dialect dialect() const override { return m_database.dialect(); }

    TextRows query(const QString& sql) override { return textsOf(m_database.run(sql).front().get()); }

private:
    QtDatabase m_database;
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
    return std::make_unique<QtLink>(endpoint, access);
}

} // namespace qs
