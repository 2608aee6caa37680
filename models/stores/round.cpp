#include "models/stores/round.h"

#include "models/stores/storesession.h"

namespace qs {

void readToEnd(StoreSession& session, const std::function<void(Round&)>& prepare)
{
    Round round{.now = clockNow()};
    for (prepare(round); !round.requests.empty(); prepare(round)) {
        const std::vector<Request> requests = std::exchange(round.requests, {});
        std::vector<Batch> batches;
        batches.reserve(requests.size());
        for (const Request& request : requests)
            batches.push_back(request.prepare());
        const std::vector<Reply> replies = session.run(batches);
        for (size_t i = 0; i < requests.size(); ++i)
            requests[i].take(replies[i]);
    }
}

} // namespace qs
