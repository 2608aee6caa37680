#include "models/monitor/requests.h"

#include "models/sample/format.h"

#include <stop_token>

namespace qs {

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
                        [=](const std::stop_token& stop) { return source.openStore(systems, stop)->browse(query); });
}

SourceRequest requestOtherTables(const Source& source, const std::vector<SystemDescription>& systems,
                                 ResultHandler<std::vector<Proposal>> answer)
{
    return startRequest(std::move(answer),
                        [=](const std::stop_token& stop) { return source.openStore(systems, stop)->candidates(); });
}

SourceRequest requestConnectionTest(const Source& source, const std::vector<SystemDescription>& systems,
                                    ResultHandler<Sample> answer)
{
    return startRequest(std::move(answer),
                        [=](const std::stop_token& stop) { return source.openStore(systems, stop)->poll(); });
}

SourceRequest requestTablePreview(const Source& source, const Proposal& proposal, ResultHandler<Sample> answer)
{
    return startRequest(std::move(answer), [=](const std::stop_token& stop) {
        QString toml = "[[system]]\n";
        for (const auto& [key, value] : proposal.toToml(source.name))
            toml += say("%1 = %2\n", key, value);
        const auto store = source.openStore({parseConfig(toml, "the description", {}).systems.front()}, stop);
        // The first poll also pays for connecting, so the second gives the cost.
        store->poll();
        store->rest(300ms);
        return store->poll();
    });
}

} // namespace qs
