#include "models/threads/failures.h"

#include "models/figures/format.h"

#include <cstdio>
#include <utility>

namespace qs {

static thread_local const EventGuard* guardOfThisThread = nullptr;

std::optional<QString> failureOf(const std::function<void()>& work)
{
    try {
        work();
        return std::nullopt;
    } catch (const Error& error) {
        return error.message();
    } catch (const std::exception& error) {
        return "an internal error: " + QString::fromUtf8(error.what());
    } catch (...) {
        return "an internal error of an unknown kind";
    }
}

void logFailure(const QString& why)
{
    std::fprintf(stderr, "queuescope: %s\n", oneLine(why).toUtf8().constData());
}

EventGuard::EventGuard(Report report) : m_report(std::move(report)), m_outer(std::exchange(guardOfThisThread, this)) {}

EventGuard::~EventGuard()
{
    guardOfThisThread = m_outer;
}

const EventGuard* EventGuard::current()
{
    return guardOfThisThread;
}

void EventGuard::run(const std::function<void()>& work) const
{
    if (const auto failure = failureOf(work))
        m_report(*failure);
}

} // namespace qs
