#pragma once

#include "models/stores/postgres/pgconnection.h"
#include "models/text/sqltext.h"

#include <functional>
#include <map>
#include <thread>

namespace qs {

/// A database with actors on it: sessions that each play a part on a thread of their own.
class Stage
{
public:
    using Part = std::function<void(PgConnection&, const std::stop_token&)>;

    explicit Stage(const ConnectionSpec& spec) : m_spec(spec), m_director(spec, "director") {}

    DbRows run(const QString& sql, const QStringList& parameters = {}) { return m_director.execute({sql, parameters}); }
    /// Runs sql/demo/NAME.sql.
    DbRows runFile(const QString& name, const SqlPieces& pieces = {}) { return run(sqlFile("demo/" + name, pieces)); }

    /// Runs a script on a connection that then closes, which makes the server publish its counters at once.
    void runBriefly(const QString& sql) { PgConnection(m_spec, "director").execute({sql}); }

    void enter(const QString& application, Part part);
    /// Runs a statement again and again.
    void repeat(const QString& application, const QString& sql, Seconds pause);
    /// Claims jobs, works on them for a while, and finishes them. The claim's `ids` are the finish's $1.
    void work(const QString& application, const QString& claim, Seconds runTime, const QString& finish);
    /// Runs a script and then sits idle. Returns its pid once the script is through.
    int hold(const QString& application, const QString& sql);
    /// Disconnects every actor of an application.
    void dismiss(const QString& application) { m_actors.erase(application); }

    const ConnectionSpec& spec() const { return m_spec; }

private:
    ConnectionSpec m_spec;
    PgConnection m_director;
    std::multimap<QString, std::jthread> m_actors;
};

} // namespace qs
