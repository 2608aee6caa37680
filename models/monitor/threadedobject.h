#pragma once

#include "models/monitor/callqueue.h"

#include <QThread>

#include <functional>
#include <memory>

namespace qs {

/// An object that lives on a QThread of its own, so that it may block on the disk. It is used through queued calls.
template <typename T>
class ThreadedObject
{
public:
    /// `create` runs on the new thread.
    explicit ThreadedObject(std::function<std::unique_ptr<T>(const CallQueue::Post& reply)> create)
    {
        m_calls->moveToThread(m_thread);
        QObject::connect(m_thread, &QThread::finished, m_calls, &QObject::deleteLater);
        m_post([object = m_object, create = std::move(create), reply = replier()] { *object = create(reply); });
        m_thread->start();
    }

    /// The calls still queued get a short time to finish. A thread that hangs for longer is left behind.
    ~ThreadedObject()
    {
        constexpr unsigned long patienceMs = 400;
        m_post([object = m_object] {
            object->reset();
            QThread::currentThread()->quit();
        });
        QObject::connect(m_thread, &QThread::finished, m_thread, &QObject::deleteLater);
        if (m_thread->wait(patienceMs))
            delete m_thread;
    }

    Q_DISABLE_COPY_MOVE(ThreadedObject)

    void call(std::function<void(T&)> function)
    {
        m_post([object = m_object, function = std::move(function)] { function(**object); });
    }

    /// Queues calls back on the owner's thread. They are dropped once this is gone.
    CallQueue::Post replier() const { return m_replies.poster(); }

    /// A disk that hangs must not use up all memory, so callers skip their routine calls while this is true.
    bool isBacklogFull() const { return m_calls->backlog() > 500; }

private:
    CallQueue m_replies;
    /// Not owned outright: both must outlive this object if the thread hangs.
    QThread* m_thread = new QThread;
    CallQueue* m_calls = new CallQueue;
    CallQueue::Post m_post = m_calls->poster();
    /// Used on the thread only.
    std::shared_ptr<std::unique_ptr<T>> m_object = std::make_shared<std::unique_ptr<T>>();
};

} // namespace qs
