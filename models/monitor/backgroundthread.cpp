#include "models/monitor/backgroundthread.h"

namespace qs {

BackgroundThread::BackgroundThread(Body body, std::chrono::milliseconds patience) : m_patience(patience)
{
    std::promise<void> ended;
    m_ended = ended.get_future();
    m_thread = std::jthread([body = std::move(body), post = m_results.poster(),
                             ended = std::move(ended)](const std::stop_token& stop) mutable {
        body(stop, post);
        ended.set_value();
    });
}

void BackgroundThread::requestStop()
{
    if (m_thread.request_stop())
        m_stopBy = std::chrono::steady_clock::now() + m_patience;
}

BackgroundThread::~BackgroundThread()
{
    requestStop();
    if (m_ended.wait_until(m_stopBy) != std::future_status::ready)
        m_thread.detach();
}

} // namespace qs
