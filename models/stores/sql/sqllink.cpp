#include "models/stores/sql/sqllink.h"

#include "models/text/sqltext.h"

namespace qs {

namespace {

class ReadingLink : public SqlLink
{
public:
    ReadingLink(StoreSession& session, Dialect dialect) : m_session(session), m_dialect(dialect) {}

    Dialect dialect() const override { return m_dialect; }
    TextRows query(const QString& sql) override { return textsOf(m_session.read({sql})); }

private:
    StoreSession& m_session;
    Dialect m_dialect;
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

std::unique_ptr<SqlLink> readingLink(StoreSession& session, Dialect dialect)
{
    return std::make_unique<ReadingLink>(session, dialect);
}

} // namespace qs
