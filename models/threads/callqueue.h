#pragma once

#include <QObject>

#include <functional>
#include <memory>

namespace qs {

/// Runs calls in order on the thread that this object lives on, through that thread's event queue.
class CallQueue : public QObject
{
public:
    /// Queues a call. It works from any thread, and drops the call once the queue is gone.
    using Post = std::function<void(std::function<void()>)>;

    CallQueue();
    ~CallQueue() override;

    Post poster() const;
    /// The calls that have not started yet.
    int backlog() const;

protected:
    void customEvent(QEvent* event) override;

private:
    struct Shared;

    std::shared_ptr<Shared> m_shared;
};

} // namespace qs
