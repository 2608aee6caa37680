#pragma once

#include "models/db/pgconnection.h"
#include "models/sample/reading.h"
#include "models/stores/pace.h"

namespace qs {

constexpr QStringView lockedReason = u"the table is locked";

/// What a function reads, or why the server would not say.
template <typename Read>
auto attempt(Read&& read) -> Reading<decltype(read())>
{
    using Result = Reading<decltype(read())>;
    try {
        return Result::exact(read());
    } catch (const SqlError& error) {
        return Result::unavailable(error.isCancelled()     ? "too dear to read"
                                   : error.isLockTimeout() ? lockedReason.toString()
                                                           : error.message());
    }
}

/// A recurring question with its last answer, asked as often as its share of the server's time allows.
template <typename T>
class Question
{
public:
    explicit Question(double share, Seconds shortestGap = 0s) : m_pace(share, shortestGap) {}

    /// Asks if it is due; the answer says how old it is either way.
    template <typename Ask>
    const Reading<T>& ask(PgConnection& connection, Ask&& read)
    {
        if (!m_pace.isDue(steadyNow()))
            return m_answer;
        const Seconds before = connection.serverTime();
        m_answer = attempt(read);
        m_pace.spend(connection.serverTime() - before, steadyNow());
        return m_answer;
    }

    /// Drops an answer that no longer holds, without asking any sooner.
    void forget() { m_answer = Reading<T>::unavailable("not read yet"); }

private:
    Pace m_pace;
    Reading<T> m_answer = Reading<T>::unavailable("not read yet");
};

} // namespace qs
