#pragma once

#include "models/jobs/jobfinder.h"
#include "models/stores/endpoint.h"
#include "models/stores/sourcereader.h"
#include "models/stores/sql/discovery.h"
#include "models/stores/storesession.h"

namespace qs {

/// Finds jobs in PostgreSQL, MySQL or SQLite, by their systems' descriptions.
class SqlJobFinder : public JobFinder
{
public:
    /// Looks for the tables. Throws an Error if that fails.
    SqlJobFinder(std::unique_ptr<StoreSession> session, Dialect dialect, const std::vector<SystemDescription>& systems);

    JobMatches search(const JobSearch& search, const std::stop_token& stop, const MatchSink& sink) override;
    JobDetail detail(const JobRef& job, bool withPayload) override;

private:
    void addPayloads(JobMatches& matches, bool revealsSecrets, const std::stop_token& stop);

    std::unique_ptr<StoreSession> m_session;
    std::vector<JobTable> m_tables;
};

/// For Driver::jobFinder.
template <Dialect dialect>
std::unique_ptr<JobFinder> sqlJobFinder(std::unique_ptr<StoreSession> session, const Place&, const ReadSetup& setup)
{
    return std::make_unique<SqlJobFinder>(std::move(session), dialect, setup.systems);
}

} // namespace qs
