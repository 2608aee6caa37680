#include "models/monitor/connector.h"

#include "models/db/mysqlsession.h"
#include "models/db/pgconnection.h"
#include "models/db/redisconnection.h"
#include "models/db/route.h"
#include "models/db/sqlitesession.h"
#include "models/libraries/libraries.h"
#include "models/readers/jobs/candidates.h"
#include "models/readers/jobs/jobbrowser.h"
#include "models/readers/postgresreader.h"
#include "models/readers/sqlreader.h"
#include "models/sample/format.h"

namespace qs {

namespace {

std::unique_ptr<PgConnection> openWatching(Route& route, const std::stop_token& stop)
{
    const Place place = route.open();
    if (!std::holds_alternative<ConnectionSpec>(place))
        throw Error("This works on PostgreSQL only.");
    auto connection = std::make_unique<PgConnection>(std::get<ConnectionSpec>(place), "queuescope", stop);
    if (const int major = connection->serverVersion() / 10000; major < 13)
        throw Error(say("the server is PostgreSQL %1; Queuescope needs 13 or later", major));
    return connection;
}

Connector::Connection connectThrough(Route& route, const std::vector<SystemDescription>& systems,
                                     const std::stop_token& stop)
{
    if (std::holds_alternative<ConnectionSpec>(route.place())) {
        auto connection = openWatching(route, stop);
        auto reader = std::make_unique<PostgresReader>(
            PostgresReader::Setup{connection->serverVersion(), connection->address(), systems, libraryReaderFor});
        return {std::move(connection), std::move(reader)};
    }
    const auto endpoint = std::get<Endpoint>(route.open());
    if (endpoint.kind == Endpoint::Redis)
        return {std::make_unique<RedisConnection>(endpoint, stop), redisReaderFor(endpoint)};
    auto reader = std::make_unique<SqlReader>(endpoint, systems, libraryReaderFor);
    if (endpoint.kind == Endpoint::MySql)
        return {std::make_unique<MySqlSession>(endpoint), std::move(reader)};
    return {std::make_unique<SqliteSession>(endpoint.database, stop), std::move(reader)};
}

} // namespace

Connector connectorFor(const Source& source, const std::vector<SystemDescription>& systems, const std::stop_token& stop)
{
    return {[route = std::make_shared<Route>(source.connection, source.access, stop),
             own = systemsFor(systems, source.name, source.timeZone),
             stop] { return connectThrough(*route, own, stop); },
            std::holds_alternative<ConnectionSpec>(source.connection)};
}

JobPage readJobs(const Source& source, const std::vector<SystemDescription>& systems, const JobQuery& query,
                 const std::stop_token& stop)
{
    Route route(source.connection, source.access, stop);
    const auto connection = openWatching(route, stop);
    return connection->ask(jobPageQuery(
        connection->ask(discoveryQuery(Dialect::Postgres, systemsFor(systems, source.name, source.timeZone))), query));
}

std::vector<Proposal> readOtherTables(const Source& source, const std::vector<SystemDescription>& systems,
                                      const std::stop_token& stop)
{
    Route route(source.connection, source.access, stop);
    const auto connection = openWatching(route, stop);
    const Discovery watched =
        connection->ask(discoveryQuery(Dialect::Postgres, systemsFor(systems, source.name, source.timeZone)));
    std::vector<Proposal> proposals;
    for (const Candidate& candidate : connection->ask(candidatesQuery(watched))) {
        if (const auto proposal = connection->ask(proposalQuery(candidate)))
            proposals.push_back(*proposal);
    }
    return proposals;
}

} // namespace qs
