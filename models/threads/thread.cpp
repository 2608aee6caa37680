#include "models/threads/thread.h"

#include "models/figures/clock.h"

#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

namespace qs {

/// All but `stop` and `work` is under the register's mutex.
struct Thread::State {
    Work work = Reads;
    std::stop_source stop;
    std::thread thread;
    /// When it is taken to hang; empty until it is asked to stop.
    std::optional<Seconds> dueAt;
    bool hasEnded = false;
};

namespace {

/// The threads that are not joined yet.
struct ThreadRegister {
    std::mutex mutex;
    std::condition_variable changed;
    std::vector<std::shared_ptr<Thread::State>> threads;

    /// Never destroyed, so that it is safe whichever way the program ends.
    static ThreadRegister& instance()
    {
        static auto* const only = new ThreadRegister;
        return *only;
    }

    void joinEnded()
    {
        std::erase_if(threads, [](const auto& each) {
            if (each->hasEnded)
                each->thread.join();
            return each->hasEnded;
        });
    }

    void askToStop(Thread::State& state)
    {
        // Not under the mutex, since it runs the thread's callbacks.
        state.stop.request_stop();
        const std::lock_guard lock(mutex);
        state.dueAt = state.dueAt.value_or(steadyNow() + (state.work == Thread::Writes ? 5s : 1s));
    }

    std::vector<std::shared_ptr<Thread::State>> unjoined()
    {
        const std::lock_guard lock(mutex);
        return threads;
    }
};

} // namespace

Thread::Thread(Body body, Work work) : m_state(std::make_shared<State>())
{
    m_state->work = work;
    ThreadRegister& all = ThreadRegister::instance();
    const std::lock_guard lock(all.mutex);
    all.joinEnded();
    m_state->thread = std::thread([&all, state = m_state.get(), body = std::move(body), post = poster()]() mutable {
        if (const auto failure = failureOf([&] { body(state->stop.get_token(), post); }))
            logFailure(*failure);
        // What it holds may take time to close, or belong to this thread.
        body = nullptr;
        const std::lock_guard ending(all.mutex);
        state->hasEnded = true;
        all.changed.notify_all();
    });
    all.threads.push_back(m_state);
}

Thread::~Thread()
{
    ThreadRegister::instance().askToStop(*m_state);
}

void Thread::stopWithin(Seconds limit)
{
    ThreadRegister& all = ThreadRegister::instance();
    all.askToStop(*m_state);
    std::unique_lock lock(all.mutex);
    all.changed.wait_for(lock, limit, [this] { return m_state->hasEnded; });
}

bool joinStoppedThreads()
{
    ThreadRegister& all = ThreadRegister::instance();
    std::unique_lock lock(all.mutex);
    // A thread that ends may stop others, so the list is gone through anew each time.
    for (;;) {
        all.joinEnded();
        Seconds left{};
        for (const auto& each : all.threads)
            left = std::max(left, each->dueAt.value_or(0s) - steadyNow());
        if (left <= 0s)
            return all.threads.empty();
        all.changed.wait_for(lock, left);
    }
}

void joinThreadsOrExit(int exitCode)
{
    ThreadRegister& all = ThreadRegister::instance();
    for (const auto& each : all.unjoined())
        all.askToStop(*each);
    if (joinStoppedThreads())
        return;
    if (std::ranges::any_of(all.unjoined(), [](const auto& each) { return each->work == Thread::Writes; }))
        logFailure("the disk or a server does not answer, so what was last being written may be missing");
    std::fflush(stdout);
    std::_Exit(exitCode);
}

} // namespace qs
