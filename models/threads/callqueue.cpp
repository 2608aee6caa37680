#include "models/threads/callqueue.h"

#include <QCoreApplication>
#include <QEvent>

#include <mutex>

namespace qs {

namespace {

struct CallEvent : QEvent {
    explicit CallEvent(std::function<void()> function) : QEvent(QEvent::User), call(std::move(function)) {}

    std::function<void()> call;
};

} // namespace

/// Both ends take the mutex, so a thread sanitizer sees each call handed over. It cannot see Qt's own locks.
struct CallQueue::Shared {
    std::mutex mutex;
    QObject* receiver = nullptr;
    int backlog = 0;
};

CallQueue::CallQueue() : m_shared(std::make_shared<Shared>())
{
    m_shared->receiver = this;
}

CallQueue::~CallQueue()
{
    const std::lock_guard lock(m_shared->mutex);
    m_shared->receiver = nullptr;
}

CallQueue::Post CallQueue::poster() const
{
    return [shared = m_shared](std::function<void()> call) {
        const std::lock_guard lock(shared->mutex);
        if (!shared->receiver)
            return;
        ++shared->backlog;
        QCoreApplication::postEvent(shared->receiver, new CallEvent(std::move(call)));
    };
}

int CallQueue::backlog() const
{
    const std::lock_guard lock(m_shared->mutex);
    return m_shared->backlog;
}

void CallQueue::customEvent(QEvent* event)
{
    {
        const std::lock_guard lock(m_shared->mutex);
        --m_shared->backlog;
    }
    // Last, because the call may destroy this queue.
    static_cast<CallEvent*>(event)->call();
}

} // namespace qs
