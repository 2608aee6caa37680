#pragma once

#include <QString>

#include <atomic>
#include <chrono>
#include <thread>

namespace qs::test {

/// Forwards a loopback port to another, on a thread of its own. It can add a delay, or stop forwarding without closing
/// anything.
class TcpProxy
{
public:
    explicit TcpProxy(int target);

    int port() const { return m_port; }
    /// The URL with the proxy's port in place of the target's.
    QString reroute(const QString& url) const;
    void setSilent(bool silent) { m_isSilent = silent; }
    /// Half of it is added in each direction.
    void setRoundTrip(std::chrono::milliseconds time) { m_oneWay = time / 2; }

private:
    std::atomic_bool m_isSilent = false;
    std::atomic<std::chrono::milliseconds> m_oneWay{};
    int m_target;
    int m_port = 0;
    std::jthread m_thread;
};

} // namespace qs::test
