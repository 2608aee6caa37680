#pragma once

#include "models/threads/thread.h"

#include <QEventLoop>
#include <QThread>

namespace qs {

/// An object that lives on a thread of its own, so that it may block on the disk. It is used through queued calls.
template <typename T>
class ThreadedObject
{
public:
    using Create = std::function<std::unique_ptr<T>(const Thread::Post& reply)>;

    /// `create` runs on the new thread. If the object throws, `report` runs on this one, and the next call gets a new
    /// object.
    ThreadedObject(Create create, EventGuard::Report report)
        : m_tenant(new Tenant{.create = std::move(create), .report = std::move(report)}),
          m_post(m_tenant->calls.poster()), m_thread(bodyFor(std::shared_ptr<Tenant>(m_tenant)))
    {
        call([](T&) {});
    }

    /// The calls still queued are all run. This waits briefly for them, so that a successor finds its files free.
    ~ThreadedObject() { m_thread.stopWithin(400ms); }

    Q_DISABLE_COPY_MOVE(ThreadedObject)

    void call(std::function<void(T&)> function)
    {
        m_post([tenant = m_tenant, function = std::move(function)] {
            if (!tenant->object)
                tenant->object = tenant->create(tenant->reply);
            function(*tenant->object);
        });
    }

    /// Queues calls back on the owner's thread. They are dropped once this is gone.
    Thread::Post replier() const { return m_thread.poster(); }

    /// A disk that hangs must not use up all memory, so callers skip their routine calls while this is true.
    bool isBacklogFull() const { return m_tenant->calls.backlog() > 500; }

private:
    /// What the thread owns.
    struct Tenant {
        Create create;
        EventGuard::Report report;
        CallQueue calls;
        Thread::Post reply;
        std::unique_ptr<T> object;
    };

    static Thread::Body bodyFor(std::shared_ptr<Tenant> tenant)
    {
        // Only an object that belongs to no thread can be taken by another.
        tenant->calls.moveToThread(nullptr);
        return [tenant = std::move(tenant)](const std::stop_token& stop, const Thread::Post& reply) {
            QEventLoop loop;
            tenant->calls.moveToThread(QThread::currentThread());
            tenant->reply = reply;
            const Thread::Post post = tenant->calls.poster();
            const EventGuard guard([&](const QString& why) {
                reply([report = tenant->report, why] { report(why); });
                // Later, since the event that failed may be the object's own.
                post([&] { tenant->object.reset(); });
            });
            const std::stop_callback onStop(stop, [&] { post([&] { loop.quit(); }); });
            loop.exec();
            tenant->object.reset();
        };
    }

    /// The thread lets go of it only after it is asked to stop.
    Tenant* m_tenant;
    Thread::Post m_post;
    Thread m_thread;
};

} // namespace qs
