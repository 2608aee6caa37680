#pragma once

#include "models/figures/units.h"
#include "models/threads/callqueue.h"
#include "models/threads/failures.h"

#include <functional>
#include <memory>
#include <stop_token>
#include <thread>

namespace qs {

/// A thread that its owner never waits for, since a disk or a name server may hang. Destroying this asks it to stop,
/// and it is joined later, at the latest as the program ends. So its body must own all that it uses. What it posts runs
/// on the thread that owns this object, and is dropped once this is gone.
class Thread
{
public:
    using Post = CallQueue::Post;
    using Body = std::function<void(const std::stop_token&, const Post&)>;

    /// It says how long the end of the program waits: nothing is lost if a thread that only reads is cut off.
    enum Work { Reads, Writes };

    /// An exception that leaves the body is logged.
    explicit Thread(Body body, Work work = Writes);
    ~Thread();
    Q_DISABLE_COPY_MOVE(Thread)

    Post poster() const { return m_results.poster(); }
    /// Asks it to stop, and waits at most this long.
    void stopWithin(Seconds limit);

    struct State;

private:
    CallQueue m_results;
    std::shared_ptr<State> m_state;
};

/// Joins those that were asked to stop, unless they hang. Returns whether no thread at all is left.
bool joinStoppedThreads();

/// For the end of main(), while the application still exists. If a thread hangs, this ends the process at once with
/// that code, so that nothing static is destroyed under it.
void joinThreadsOrExit(int exitCode);

} // namespace qs
