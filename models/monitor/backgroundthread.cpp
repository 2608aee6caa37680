#include "models/monitor/backgroundthread.h"

#include <condition_variable>
#include <deque>
#include <mutex>

namespace qs {

struct BackgroundThread::Shared {
    std::mutex mutex;
    std::condition_variable ended;
    QObject* receiver = nullptr;
    bool done = false;
    std::deque<std::function<void()>> calls;
};

BackgroundThread::BackgroundThread(Body body, std::chrono::milliseconds patience)
    : m_shared(std::make_shared<Shared>()), m_patience(patience)
{
    m_shared->receiver = this;
    m_thread = std::jthread([shared = m_shared, body = std::move(body)](const std::stop_token& stop) {
        body(stop, [&](std::function<void()> call) {
            const std::lock_guard lock(shared->mutex);
            if (!shared->receiver)
                return;
            // The call waits in our own list, whose lock a thread sanitizer can see, as it cannot see Qt's.
            shared->calls.push_back(std::move(call));
            QMetaObject::invokeMethod(shared->receiver, "runNextCall", Qt::QueuedConnection);
        });
        const std::lock_guard lock(shared->mutex);
        shared->done = true;
        shared->ended.notify_all();
    });
}

void BackgroundThread::runNextCall()
{
    std::unique_lock lock(m_shared->mutex);
    const std::function<void()> call = std::move(m_shared->calls.front());
    m_shared->calls.pop_front();
    lock.unlock();
    call();
}

void BackgroundThread::requestStop()
{
    if (m_thread.request_stop())
        m_stopBy = std::chrono::steady_clock::now() + m_patience;
}

BackgroundThread::~BackgroundThread()
{
    requestStop();
    std::unique_lock lock(m_shared->mutex);
    m_shared->receiver = nullptr;
    if (!m_shared->ended.wait_until(lock, m_stopBy, [&] { return m_shared->done; }))
        m_thread.detach();
}

} // namespace qs
