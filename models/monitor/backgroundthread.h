#pragma once

#include "models/monitor/callqueue.h"
#include "models/threads/failures.h"
#include "models/threads/thread.h"

namespace qs {

/// A Thread whose results land on the thread that owns this object, and are dropped once it is gone.
class BackgroundThread
{
public:
    /// Queues a call on the owner's thread.
    using Post = CallQueue::Post;
    using Body = std::function<void(const std::stop_token&, const Post&)>;

    explicit BackgroundThread(Body body, Thread::Work work = Thread::Writes)
        : m_thread([body = std::move(body), post = poster()](const std::stop_token& stop) { body(stop, post); }, work)
    {
    }

    Post poster() const { return m_results.poster(); }
    void stopWithin(Seconds limit) { m_thread.stopWithin(limit); }

private:
    CallQueue m_results;
    Thread m_thread;
};

} // namespace qs
