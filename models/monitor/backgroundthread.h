#pragma once

#include "models/monitor/callqueue.h"

#include <chrono>
#include <functional>
#include <future>
#include <stop_token>
#include <thread>

namespace qs {

/// A thread whose results land on the thread that owns this object, and are dropped once it is gone.
/// Destroying it asks the thread to stop and waits only briefly: a name lookup cannot be interrupted.
class BackgroundThread
{
public:
    /// Queues a call on the owner's thread.
    using Post = CallQueue::Post;
    using Body = std::function<void(const std::stop_token&, const Post&)>;

    /// The patience is how long it may take to stop before it is left behind.
    explicit BackgroundThread(Body body, std::chrono::milliseconds patience = std::chrono::milliseconds(100));
    ~BackgroundThread();

    /// Starts that wait.
    void requestStop();

private:
    CallQueue m_results;
    std::chrono::milliseconds m_patience;
    std::chrono::steady_clock::time_point m_stopBy;
    std::future<void> m_ended;
    std::jthread m_thread;
};

} // namespace qs
