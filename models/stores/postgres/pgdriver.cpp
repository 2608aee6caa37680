#include "models/stores/postgres/pgdriver.h"

#include "models/figures/format.h"
#include "models/stores/postgres/actions/pgactionconnection.h"
#include "models/stores/postgres/candidates.h"
#include "models/stores/postgres/postgresreader.h"
#include "models/stores/sql/operations/jobactions.h"
#include "models/stores/sql/recurring/runschedule.h"
#include "models/stores/sql/search/sqljobfinder.h"

namespace qs {

static std::unique_ptr<StoreSession> watchPostgres(const Place& place, const std::stop_token& stop)
{
    auto connection = std::make_unique<PgConnection>(std::get<ConnectionSpec>(place), "queuescope", stop);
    if (const int major = connection->serverVersion() / 10000; major < 13)
        throw Error(say("the server is PostgreSQL %1; Queuescope needs 13 or later", major));
    return connection;
}

static std::vector<Proposal> otherPostgresTables(StoreSession& session, const ReadSetup& setup)
{
    std::vector<Proposal> proposals;
    const Discovery watched = session.ask(discoveryQuery(Dialect::Postgres, setup.systems));
    for (const Candidate& candidate : session.ask(candidatesQuery(watched))) {
        if (const auto proposal = session.ask(proposalQuery(candidate)))
            proposals.push_back(*proposal);
    }
    return proposals;
}

static std::vector<Action> postgresActions()
{
    std::vector<Action> actions = jobActions();
    actions.push_back(runScheduleAction());
    for (const auto make :
         {cancelQueryAction, terminateSessionAction, vacuumAction, tuneAutovacuumAction, limitIdleTransactionsAction})
        actions.push_back(make().at(Action::Server));
    for (const auto make : {rebuildFetchIndexAction, addWatchIndexAction, reindexAction, dropInvalidIndexesAction})
        actions.push_back(make().at(Action::Indexes));
    return actions;
}

Driver postgresDriver()
{
    return {.id = "postgres",
            .name = "PostgreSQL",
            .showsSessions = true,
            .showsStatistics = true,
            .connect = watchPostgres,
            .reader = [](const Place&, const ReadSetup& setup) -> std::unique_ptr<SourceReader> {
                return std::make_unique<PostgresReader>(setup);
            },
            .jobFinder = sqlJobFinder<Dialect::Postgres>,
            .otherTables = otherPostgresTables,
            .connectForAction = [](const Place& place, ActionSetup setup) -> std::unique_ptr<ActionConnection> {
                return std::make_unique<PgActionConnection>(std::get<ConnectionSpec>(place), std::move(setup));
            },
            .actions = postgresActions};
}

} // namespace qs
