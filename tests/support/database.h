#pragma once

#include "app/demo/pgserver.h"
#include "app/demo/workloads.h"

namespace qs::test {

/// The bin directory of each PostgreSQL, by major version: the distribution's and those in QUEUESCOPE_TOOLS.
const QMap<int, QString>& installedServers();
int newestMajor();

/// A server of the test's own, for when it changes or stops one.
std::unique_ptr<PgServer> startServer(const QStringList& settings = {}, int major = newestMajor());
std::unique_ptr<PgServer> startStandby(const PgServer& primary, const QStringList& settings = {});
/// Stops the servers that databases share.
void stopServers();

/// A new, empty database.
class Database : public Stage
{
public:
    explicit Database(int major = newestMajor());
    explicit Database(const PgServer& server);

    const QString& url() const { return m_url; }
    QString urlFor(const QString& role) const { return QString(m_url).replace("postgres@", role + '@'); }
    /// The column `n` of the first row.
    qint64 number(const QString& sql) { return run(sql).at(0).integer("n"); }
    /// Waits until a condition in SQL holds; throws if it never does.
    void waitUntil(const QString& condition);
    /// Runs a script on a connection that then closes, which makes the server publish its counters.
    void runAndFlush(const QString& sql);

private:
    explicit Database(const QString& url) : Stage(ConnectionSpec::parse(url)), m_url(url) {}

    QString m_url;
};

/// Creates the superuser `watcher`, who must give this password.
void requirePassword(Database& db, const PgServer& server, const QString& password);

} // namespace qs::test
