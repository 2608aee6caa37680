#pragma once

#include <QObject>

#include <functional>
#include <optional>

namespace qs {

/// Does the work. If it throws, whatever the type, returns a message for the user.
std::optional<QString> failureOf(const std::function<void()>& work);

/// To standard error, for a failure that has no other place to show.
void logFailure(const QString& why);

/// While it lives, an exception that leaves a timer, a slot or a queued call on this thread is reported, and the event
/// loop goes on. It needs a GuardedApplication.
class EventGuard
{
public:
    using Report = std::function<void(const QString& why)>;

    explicit EventGuard(Report report);
    ~EventGuard();
    Q_DISABLE_COPY_MOVE(EventGuard)

    /// Null if this thread has none.
    static const EventGuard* current();
    void run(const std::function<void()>& work) const;

private:
    Report m_report;
    const EventGuard* m_outer;
};

/// Qt's event loop is not fit to go on once an exception has passed through it, so it is caught around each event.
template <typename Application>
class GuardedApplication : public Application
{
public:
    using Application::Application;

    bool notify(QObject* receiver, QEvent* event) override
    {
        bool isHandled = true;
        const auto deliver = [&] { isHandled = Application::notify(receiver, event); };
        if (const EventGuard* guard = EventGuard::current())
            guard->run(std::cref(deliver));
        else
            deliver();
        return isHandled;
    }
};

} // namespace qs
