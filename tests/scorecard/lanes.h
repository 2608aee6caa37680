#pragma once

#include <QThread>

#include <atomic>
#include <functional>
#include <future>
#include <optional>
#include <vector>

namespace qs::test {

/// The number of an item that no lane has taken yet.
using NextItem = std::function<std::optional<qsizetype>()>;

/// Shares items among threads that can run an event loop, and waits for them. Throws what a lane threw.
inline void inLanes(qsizetype lanes, qsizetype items, const std::function<void(const NextItem&)>& lane)
{
    std::atomic<qsizetype> taken = 0;
    const NextItem next = [&]() -> std::optional<qsizetype> {
        const qsizetype item = taken++;
        return item < items ? std::optional(item) : std::nullopt;
    };
    std::vector<std::future<void>> outcomes;
    std::vector<std::unique_ptr<QThread>> threads;
    for (qsizetype i = 0; i < std::min(lanes, items); ++i) {
        std::packaged_task<void()> task([&] { lane(next); });
        outcomes.push_back(task.get_future());
        threads.emplace_back(QThread::create(std::move(task)))->start();
    }
    for (const auto& thread : threads)
        thread->wait();
    for (auto& outcome : outcomes)
        outcome.get();
}

} // namespace qs::test
