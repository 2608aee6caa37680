#include "models/monitor/connector.h"

#include "models/figures/format.h"
#include "models/libraries/libraries.h"
#include "models/stores/driver.h"

namespace qs {

namespace {

ReadSetup setupFor(const Source& source, const std::vector<SystemDescription>& systems, const StoreSession& session)
{
    return {systemsFor(systems, source.name, source.timeZone), libraryHooks(), session.peer()};
}

Connector::Connection connectThrough(Route& route, const Source& source, const std::vector<SystemDescription>& systems,
                                     const std::stop_token& stop)
{
    const Driver& driver = driverOf(route.place());
    auto session = driver.connect(route.open(), stop);
    auto reader = driver.reader(route.place(), setupFor(source, systems, *session));
    return {std::move(session), std::move(reader)};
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
                                         const std::vector<SystemDescription>& systems, const std::stop_token& stop)
{
    Connector::Connection connection = connectThrough(route, source, systems, stop);
    if (!source.identity.isEmpty())
        requireDatabase(connection, source.identity);
    const ReadSetup setup = setupFor(source, systems, *connection.session);
    return driverOf(route.place()).jobFinder(std::move(connection.session), route.place(), setup);
}

} // namespace

Connector connectorFor(const Source& source, const std::vector<SystemDescription>& systems, const std::stop_token& stop)
{
    return {[route = std::make_shared<Route>(source.connection, source.access, stop), source, systems, stop] {
                return connectThrough(*route, source, systems, stop);
            },
            driverOf(source.connection).showsStatistics};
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
    const Driver& driver = driverOf(source.connection);
    if (!driver.otherTables)
        throw Error(say("This does not work on %1.", driver.name));
    Route route(source.connection, source.access, stop);
    const auto session = driver.connect(route.open(), stop);
    return driver.otherTables(*session, setupFor(source, systems, *session));
}

} // namespace qs
