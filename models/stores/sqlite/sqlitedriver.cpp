#include "models/stores/sqlite/sqlitedriver.h"

#include "models/stores/sql/operations/jobactions.h"
#include "models/stores/sql/portablereader.h"
#include "models/stores/sql/recurring/runschedule.h"
#include "models/stores/sql/search/sqljobfinder.h"
#include "models/stores/sql/sqlactionconnection.h"
#include "models/stores/sqlite/sqlitelink.h"
#include "models/stores/sqlite/sqlitesession.h"
#include "models/stores/sqlite/walreader.h"

namespace qs {

namespace {

/// From the row of sql/sqlite/server.sql.
ServerInfo describeSqlite(const QStringList& row, const Endpoint& endpoint)
{
    return {.product = "SQLite",
            .version = row[0],
            .database = endpoint.displayName(),
            .identity = row[1] + '/' + endpoint.database};
}

class SqliteReader : public PortableReader
{
public:
    SqliteReader(const Endpoint& endpoint, ReadSetup setup)
        : PortableReader(Dialect::Sqlite, std::move(setup),
                         [endpoint](const QStringList& row) { return describeSqlite(row, endpoint); })
    {
    }

private:
    void prepareServer(Round& round, const DbRow&) override { m_log.prepare(round); }

    void completeServer(Sample& sample, Instant) override
    {
        sample.store = {.evidence = "", .noQueueHint = portableNoQueueHint};
        sample.writeAheadLog = m_log.log();
    }

    WalReader m_log;
};

class SqliteActionConnection : public SqlActionConnection
{
public:
    SqliteActionConnection(Endpoint endpoint, ActionSetup given)
        : SqlActionConnection(std::move(given)), m_endpoint(std::move(endpoint)), m_session(m_endpoint.database, {})
    {
        m_link = setup.willWrite ? sqliteLink(m_endpoint.database) : readingLink(m_session, Dialect::Sqlite);
    }

    ServerInfo server() override { return describeSqlite(m_link->queryFile("server").at(0), m_endpoint); }
    StoreSession& session() override { return m_session; }
    /// The write lock is the turn: it is held from here, through the second plan, to the commit.
    void takeTurn(const std::stop_token&) override { m_link->query("BEGIN IMMEDIATE"); }

private:
    Endpoint m_endpoint;
    SqliteSession m_session;
};

std::vector<Action> sqliteActions()
{
    std::vector<Action> actions = jobActions();
    actions.push_back(runScheduleAction());
    return actions;
}

} // namespace

Driver sqliteDriver()
{
    return {.id = "sqlite",
            .name = "SQLite",
            .connect = [](const Place& place, const std::stop_token& stop) -> std::unique_ptr<StoreSession> {
                return std::make_unique<SqliteSession>(std::get<Endpoint>(place).database, stop);
            },
            .reader = [](const Place& place, const ReadSetup& setup) -> std::unique_ptr<SourceReader> {
                return std::make_unique<SqliteReader>(std::get<Endpoint>(place), setup);
            },
            .jobFinder = sqlJobFinder<Dialect::Sqlite>,
            .recover = [](const Place& place) { recoverSqliteFile(std::get<Endpoint>(place).database); },
            .connectForAction = [](const Place& place, ActionSetup setup) -> std::unique_ptr<ActionConnection> {
                return std::make_unique<SqliteActionConnection>(std::get<Endpoint>(place), std::move(setup));
            },
            .actions = sqliteActions};
}

} // namespace qs
