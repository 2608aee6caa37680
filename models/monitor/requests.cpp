#include "models/monitor/requests.h"

#include "models/monitor/connector.h"
#include "models/sample/format.h"

#include <stop_token>

namespace qs {

static Sample pollOnce(const Source& source, const std::vector<SystemDescription>& systems, const std::stop_token& stop)
{
    return Poller(connectorFor(source, systems, stop), {}, std::make_shared<Clock>(), stop).poll();
}

template <typename T, typename Read>
static SourceRequest startRequest(ResultHandler<T> answer, Read read)
{
    return std::make_unique<BackgroundThread>([answer = std::move(answer), read = std::move(read)](
                                                  const std::stop_token& stop, const BackgroundThread::Post& post) {
        try {
            post([answer, result = read(stop)] { answer(result, {}); });
        } catch (const Error& error) {
            post([answer, why = error.message()] { answer({}, why); });
        }
    });
}

SourceRequest requestJobs(const Source& source, const std::vector<SystemDescription>& systems, const JobQuery& query,
                          ResultHandler<JobPage> answer)
{
    return startRequest(std::move(answer),
                        [=](const std::stop_token& stop) { return readJobs(source, systems, query, stop); });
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
