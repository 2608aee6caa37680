#include "models/monitor/connector.h"

#include "models/figures/format.h"
#include "models/libraries/libraries.h"
#include "models/stores/postgres/candidates.h"
#include "models/stores/postgres/pgconnection.h"
#include "models/stores/postgres/postgresreader.h"
#include "models/stores/redis/redisconnection.h"
#include "models/stores/route.h"
#include "models/stores/sql/search/sqljobfinder.h"
#include "models/stores/sql/sqllink.h"
#include "models/stores/sql/sqlreader.h"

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
    return {sessionTo(endpoint, stop), std::make_unique<SqlReader>(endpoint, systems, libraryReaderFor)};
}

/// Asks the reader only until it knows which server this is.
void requireDatabase(const Connector::Connection& connection, const QString& identity)
{
    const auto server = [&] { return connection.reader->sample(clockNow()).server; };
    readToEnd(*connection.session, [&](Round& round) {
        if (!server().isKnown())
            connection.reader->prepare(round);
    });
    const Reading<ServerInfo> found = server();
    if (!found.isKnown())
        throw Error("It cannot be told which database your own connection leads to: " + found.reason());
    if (found->identity != identity)
        throw Error("Your own connection leads to another database than the one that serve watches under this name.");
}

std::unique_ptr<JobFinder> finderThrough(Route& route, const Source& source,
                                         const std::vector<SystemDescription>& described, const std::stop_token& stop)
{
    const auto systems = systemsFor(described, source.name, source.timeZone);
    const auto connect = [&] {
        Connector::Connection connection = connectThrough(route, systems, stop);
        if (!source.identity.isEmpty())
            requireDatabase(connection, source.identity);
        return std::move(connection.session);
    };
    const auto* endpoint = std::get_if<Endpoint>(&route.place());
    if (!endpoint || endpoint->kind != Endpoint::Redis)
        return std::make_unique<SqlJobFinder>(connect(), dialectOf(route.place()), systems);
    if (!source.identity.isEmpty())
        connect();
    return redisLibrary().redisJobFinder(std::get<Endpoint>(route.open()), stop);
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
    return finderThrough(route, source, systems, stop)->search(search, stop, sink);
}

JobDetail readJob(const Source& source, const std::vector<SystemDescription>& systems, const JobRef& job,
                  bool withPayload, const std::stop_token& stop)
{
    Route route(source.connection, source.access, stop);
    return finderThrough(route, source, systems, stop)->detail(job, withPayload);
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
