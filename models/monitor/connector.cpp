#include "models/monitor/connector.h"

#include "models/db/mysqlsession.h"
#include "models/db/pgconnection.h"
#include "models/db/redisconnection.h"
#include "models/db/route.h"
#include "models/db/sqlitesession.h"
#include "models/jobs/sqljobfinder.h"
#include "models/libraries/libraries.h"
#include "models/readers/jobs/candidates.h"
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
    if (std::get<Endpoint>(route.place()).kind == Endpoint::Serve)
        throw Error(needsOwnConnection);
    const auto endpoint = std::get<Endpoint>(route.open());
    if (endpoint.kind == Endpoint::Redis)
        return {std::make_unique<RedisConnection>(endpoint, stop), redisLibrary().redisReader(endpoint)};
    auto reader = std::make_unique<SqlReader>(endpoint, systems, libraryReaderFor);
    if (endpoint.kind == Endpoint::MySql)
        return {std::make_unique<MySqlSession>(endpoint), std::move(reader)};
    return {std::make_unique<SqliteSession>(endpoint.database, stop), std::move(reader)};
}

std::unique_ptr<JobFinder> finderThrough(Route& route, const std::vector<SystemDescription>& systems,
                                         const std::stop_token& stop)
{
    const auto* endpoint = std::get_if<Endpoint>(&route.place());
    if (endpoint && endpoint->kind == Endpoint::Redis)
        return redisLibrary().redisJobFinder(std::get<Endpoint>(route.open()), stop);
    return std::make_unique<SqlJobFinder>(connectThrough(route, systems, stop).session, dialectOf(route.place()),
                                          systems);
}

} // namespace

Connector connectorFor(const Source& source, const std::vector<SystemDescription>& systems, const std::stop_token& stop)
{
    return {[route = std::make_shared<Route>(source.connection, source.access, stop),
             own = systemsFor(systems, source.name, source.timeZone),
             stop] { return connectThrough(*route, own, stop); },
            std::holds_alternative<ConnectionSpec>(source.connection)};
}

JobMatches searchJobs(const Source& source, const std::vector<SystemDescription>& systems, const JobSearch& search,
                      const std::stop_token& stop, const MatchSink& sink)
{
    Route route(source.connection, source.access, stop);
    return finderThrough(route, systemsFor(systems, source.name, source.timeZone), stop)->search(search, stop, sink);
}

JobDetail readJob(const Source& source, const std::vector<SystemDescription>& systems, const JobRef& job,
                  bool withPayload, const std::stop_token& stop)
{
    Route route(source.connection, source.access, stop);
    return finderThrough(route, systemsFor(systems, source.name, source.timeZone), stop)->detail(job, withPayload);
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
