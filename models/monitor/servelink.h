#pragma once

#include "models/monitor/source.h"
#include "models/remote/serveclient.h"
#include "models/threads/thread.h"

#include <condition_variable>
#include <deque>

namespace qs {

/// What one look at a `serve` has brought.
struct ServeUpdate {
    struct OfSource {
        ListedSource listed;
        /// Each is empty if it has not changed.
        std::optional<LiveState> live;
        std::optional<PastState> past;
    };

    /// Why it failed; empty if it did not.
    QString error;
    /// Its clock less ours.
    Seconds clockOffset{};
    std::vector<OfSource> sources;
};

/// Follows one `serve` on a thread of its own, for as long as it lives.
class ServeLink
{
public:
    /// Runs on the link's thread. If it throws, that counts as a failed look.
    using Task = std::function<void(ServeClient&, const Thread::Post&)>;

    /// `take` is called on this thread.
    ServeLink(Source address, bool isPublic, Seconds interval, std::function<void(ServeUpdate)> take);

    const Source& address() const { return m_address; }
    /// Runs it before the next look, which it brings forward.
    void ask(Task task);

private:
    struct Tasks {
        std::mutex mutex;
        std::condition_variable_any added;
        std::deque<Task> waiting;
    };

    /// Until it is stopped, or something throws.
    static void follow(ServeClient& client, Tasks& tasks, Seconds pause, const std::function<void(ServeUpdate)>& take,
                       const std::stop_token& stop, const Thread::Post& post);

    Source m_address;
    std::shared_ptr<Tasks> m_tasks = std::make_shared<Tasks>();
    Thread m_thread;
};

} // namespace qs
