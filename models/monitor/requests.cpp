#include "models/monitor/requests.h"

#include "models/figures/format.h"
#include "models/monitor/connector.h"
#include "models/remote/serveclient.h"

#include <stop_token>

namespace qs {

static Sample pollOnce(const Source& source, const std::vector<SystemDescription>& systems, const std::stop_token& stop)
{
    return Poller(connectorFor(source, systems, stop), {}, std::make_shared<Clock>(), stop).poll();
}

/// A read that takes a second argument may call it with what it has so far.
template <typename T, typename Read>
static SourceRequest startRequest(ResultHandler<T> answer, Read read)
{
    return std::make_unique<Thread>(
        [answer = std::move(answer), read = std::move(read)](const std::stop_token& stop, const Thread::Post& post) {
            const auto tell = [&](const T& result) { post([answer, result] { answer(result, {}); }); };
            const auto failure = failureOf([&] {
                if constexpr (std::is_invocable_v<Read, std::stop_token>)
                    tell(read(stop));
                else
                    tell(read(stop, tell));
            });
            if (failure)
                post([answer, why = *failure] { answer({}, why); });
        },
        Thread::Reads);
}

SourceRequest requestJobs(const Source& source, const std::vector<SystemDescription>& systems, const JobSearch& search,
                          ResultHandler<JobMatches> answer)
{
    return startRequest(std::move(answer), [=](const std::stop_token& stop, const MatchSink& sink) {
        return searchJobs(source, systems, search, stop, sink);
    });
}

SourceRequest requestJob(const Source& source, const std::vector<SystemDescription>& systems, const JobRef& job,
                         bool withPayload, ResultHandler<JobDetail> answer)
{
    return startRequest(std::move(answer),
                        [=](const std::stop_token& stop) { return readJob(source, systems, job, withPayload, stop); });
}

SourceRequest requestOtherTables(const Source& source, const std::vector<SystemDescription>& systems,
                                 ResultHandler<std::vector<Proposal>> answer)
{
    return startRequest(std::move(answer),
                        [=](const std::stop_token& stop) { return readOtherTables(source, systems, stop); });
}

SourceRequest requestConnectionTest(const Source& source, const std::vector<SystemDescription>& systems,
                                    ResultHandler<Sample> answer)
{
    return startRequest(std::move(answer),
                        [=](const std::stop_token& stop) { return pollOnce(source, systems, stop); });
}

SourceRequest requestServeTest(const Source& source, ResultHandler<SourceList> answer)
{
    return startRequest(std::move(answer), [=](const std::stop_token& stop) {
        return ServeClient(source.connection, source.access, false, stop).list();
    });
}

SourceRequest requestTablePreview(const Source& source, const Proposal& proposal, ResultHandler<Sample> answer)
{
    return startRequest(std::move(answer), [=](const std::stop_token& stop) {
        QString toml = "[[system]]\n";
        for (const auto& [key, value] : proposal.toToml(source.name))
            toml += say("%1 = %2\n", key, value);
        return pollOnce(source, {parseConfig(toml, "the description", {}).systems.front()}, stop);
    });
}

} // namespace qs
