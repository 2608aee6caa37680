#include "models/stores/redis/redisjobfinder.h"

#include "models/figures/clock.h"
#include "models/figures/format.h"
#include "models/jobs/jobfiltering.h"
#include "models/jobs/jobmasking.h"
#include "models/jobs/matchcollector.h"
#include "models/text/secrets.h"

namespace qs {

static OperationOffers noOperationsInRedis()
{
    OperationOffers offers;
    for (int i = 0; i < jobOperationNames.size(); ++i)
        offers[static_cast<JobOperation>(i)] = whyNoOperationsInRedis;
    return offers;
}

static void collect(Job job, const JobSearch& search, MatchCollector& collector)
{
    const QString storedError = job.error;
    job.error = maskSecrets(storedError).left(Job::listedErrorLength);
    collector.count(job);
    if (search.revealsSecrets)
        job.error = storedError.left(Job::listedErrorLength);
    else
        job.payload = search.withPayloads ? maskSecrets(job.payload) : QString();
    collector.list(std::move(job));
}

RedisJobFinder::RedisJobFinder(std::unique_ptr<StoreSession> session, const Endpoint& endpoint, const ReadSetup& setup)
    : m_session(std::move(session))
{
    for (const RedisLibrary* library : setup.libraries.inRedis)
        m_libraries.push_back(library->jobs(dynamic_cast<RedisConnection&>(*m_session), endpoint));
}

JobMatches RedisJobFinder::search(const JobSearch& search, const std::stop_token& stop, const MatchSink& sink)
{
    const Seconds began = steadyNow();
    const JobFilter& filter = search.filter;
    std::vector<std::pair<RedisJobs*, QString>> queues;
    double stored = 0;
    for (const auto& library : m_libraries) {
        if (!filter.table.isEmpty() && filter.table != library->table())
            continue;
        for (const QString& queue : filter.queue.isEmpty() ? library->queues(stop) : QStringList{filter.queue}) {
            queues.emplace_back(library.get(), queue);
            stored += static_cast<double>(library->jobsIn(queue));
        }
    }

    MatchCollector collector(search);
    double seen = 0;
    const auto soFar = [&] {
        JobMatches matches = collector.matches();
        matches.fractionSearched = std::min(seen / std::max(stored, 1.0), 0.99);
        for (const auto& library : m_libraries)
            matches.operations[library->table()] = noOperationsInRedis();
        return matches;
    };
    bool isComplete = !stop.stop_requested();
    for (const auto& [library, queue] : queues) {
        QString cursor = "0";
        while ((isComplete = isComplete && !stop.stop_requested() && steadyNow() - began < search.timeLimit)) {
            for (JobDetail& detail :
                 filter.id.isEmpty() ? library->page(queue, cursor) : library->byId(queue, filter.id)) {
                ++seen;
                if (passesFilter(detail, filter, library->arguments(), clockNow()))
                    collect(std::move(detail.job), search, collector);
            }
            if (sink)
                sink(soFar());
            if (cursor == u"0")
                break;
        }
    }
    JobMatches matches = soFar();
    matches.hasEnded = true;
    matches.isComplete = isComplete;
    matches.fractionSearched = isComplete ? 1 : matches.fractionSearched;
    return matches;
}

JobDetail RedisJobFinder::detail(const JobRef& job, bool withPayload)
{
    for (const auto& library : m_libraries) {
        if (library->table() != job.queue.table)
            continue;
        for (JobDetail& found : library->byId(job.queue.name, job.id)) {
            if (!withPayload)
                found.job.payload = QString();
            return maskedDetail(found);
        }
    }
    throw Error(say("Job %1 is no longer in %2.", job.id, job.queue.name));
}

} // namespace qs
