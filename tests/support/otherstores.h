#pragma once

#include "models/stores/endpoint.h"
#include "models/stores/postgres/pglink.h"
#include "models/stores/sql/sqllink.h"
#include "tests/support/database.h"

#include <QUrl>

namespace qs::test {

/// To MySQL or SQLite, as any client that writes.
std::unique_ptr<SqlLink> linkTo(const Endpoint& endpoint);

/// Whether "mysql" is Oracle's server in this run, and not MariaDB.
bool usesOracleMySql();

/// A real, empty store: "postgres", "mysql", "sqlite" or "redis".
class AnyStore
{
public:
    /// The options are for MySQL.
    explicit AnyStore(const QString& kind, const QStringList& serverOptions = {});
    ~AnyStore();

    const QString& kind() const { return m_kind; }
    const QString& url() const { return m_url; }
    /// Of a server.
    int port() const { return QUrl(m_url).port(); }
    /// 0 for a store with no server of its own.
    qint64 serverProcess() const { return m_server.processId(); }
    /// Redis only: the same database over TLS.
    const QString& secureUrl() const { return m_secureUrl; }
    /// Each call connects anew, so that no idle client looks like a worker.
    TextRows query(const QString& sql);
    /// A connection to MySQL or SQLite that stays open.
    std::unique_ptr<SqlLink> connect() const { return linkTo(Endpoint::parse(m_url).value_or(Endpoint())); }
    /// Runs statements that end in a semicolon and a line break.
    void runScript(const QString& script);

    /// Everything stored under a table's name, or a key pattern: its definition and its values.
    QString dump(const QString& what);
    /// Runs the real library as a process in Tokyo would.
    void client(const QString& scenario) const;

private:
    void startServer(const QString& program, const QStringList& arguments);

    QString m_kind;
    QString m_url;
    QString m_secureUrl;
    QTemporaryDir m_directory;
    std::unique_ptr<Database> m_postgres;
    QProcess m_server;
};

} // namespace qs::test
