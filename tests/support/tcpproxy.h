#pragma once

#include <atomic>
#include <thread>

namespace qs::test {

/// Forwards a loopback port to another, on a thread of its own. It can stop forwarding without closing anything.
class TcpProxy
{
public:
    explicit TcpProxy(int target);

    int port() const { return m_port; }
    void setSilent(bool silent) { m_isSilent = silent; }

private:
    std::atomic_bool m_isSilent = false;
    int m_port = 0;
    std::jthread m_thread;
};

} // namespace qs::test
