#pragma once

#include "models/polling/clock.h"

#include <atomic>
#include <optional>

namespace qs::test {

/// Runs like the machine's, but can be set, and holds each poll back until the test allows it.
class TestClock : public Clock
{
public:
    Instant now() const override { return clockNow() + m_ahead.load() + m_wallAhead.load(); }
    Seconds steady() const override { return steadyNow() + m_ahead.load(); }

    /// Lets this much time pass at once. The server's clock stays where it is.
    void advance(Seconds span) { m_ahead = m_ahead.load() + span; }
    /// Moves the time of day alone, as setting the clock or a sleep does.
    void jump(Seconds span) { m_wallAhead = m_wallAhead.load() + span; }

    /// The next poll may begin after this rest.
    void allowPoll(Seconds rest)
    {
        const std::lock_guard lock(m_mutex);
        m_rest = rest;
        m_allowed.notify_one();
    }

    Seconds nextRest(Seconds, const std::stop_token& stop) override
    {
        std::unique_lock lock(m_mutex);
        m_allowed.wait(lock, stop, [&] { return m_rest.has_value(); });
        return std::exchange(m_rest, std::nullopt).value_or(0s);
    }

private:
    std::atomic<Seconds> m_ahead{};
    std::atomic<Seconds> m_wallAhead{};
    std::mutex m_mutex;
    std::condition_variable_any m_allowed;
    std::optional<Seconds> m_rest;
};

} // namespace qs::test
