#pragma once

#include "models/stores/postgres/pgconnection.h"
#include "models/stores/sql/sqllink.h"

namespace qs {

/// To write, through a connection that must outlive it.
class PgLink : public SqlLink
{
public:
    explicit PgLink(PgConnection& connection, Seconds timeLimit = silenceTimeout)
        : m_connection(connection), m_timeLimit(timeLimit)
    {
    }

    Dialect dialect() const override { return Dialect::Postgres; }
    TextRows query(const QString& sql) override { return textsOf(m_connection.execute({sql}, m_timeLimit)); }

private:
    PgConnection& m_connection;
    Seconds m_timeLimit;
};

} // namespace qs
