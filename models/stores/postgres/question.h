#pragma once

#include "models/db/pgconnection.h"
#include "models/sample/reading.h"
#include "models/stores/pace.h"

#include <memory>

namespace qs {

constexpr QStringView lockedReason = u"the table is locked";

constexpr QStringView notReadReason = u"not read yet";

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
    /// Where it reads a table, it can be held to a number of buffers a second too, since those displace the workers'
    /// own.
    explicit Question(double share, Seconds shortestGap = 0s, double buffersPerSecond = 1e9)
        : m_pace(share, shortestGap), m_claim(std::make_shared<Budget::Claim>(Budget::Claim{share, shortestGap})),
          m_bufferPace(1, 0s, 10s), m_buffersPerSecond(buffersPerSecond)
    {
    }

    /// For what seldom changes, and so gives way first when time is short.
    static Question seldom(double share, Seconds shortestGap = 0s)
    {
        Question question(share, shortestGap);
        question.m_claim->leanGap = 10s;
        return question;
    }

    /// Asks if it is due; the answer says how old it is either way.
    template <typename Ask>
    const Reading<T>& ask(PgConnection& connection, Ask&& read)
    {
        Budget* budget = connection.budget();
        if ((budget && !budget->allows(m_claim, steadyNow())) || !m_pace.isDue(steadyNow()) ||
            !m_bufferPace.isDue(steadyNow()))
            return m_answer;
        const Seconds before = connection.serverTime();
        const qint64 buffersBefore = connection.buffersRead();
        m_answer = attempt(read);
        const Seconds cost = connection.serverTime() - before;
        m_pace.spend(cost, steadyNow());
        m_bufferPace.spend(Seconds(static_cast<double>(connection.buffersRead() - buffersBefore) / m_buffersPerSecond),
                           steadyNow());
        if (budget)
            budget->spend(*m_claim, cost, steadyNow());
        return m_answer;
    }

    /// What it is about has changed: it is asked again as if for the first time, which the budget still limits.
    void hurry()
    {
        m_pace = Pace(m_claim->weight, m_claim->shortestGap);
        m_claim->cost.reset();
    }

    /// Drops an answer that no longer holds, without asking any sooner.
    void forget() { m_answer = Reading<T>::unavailable(notReadReason.toString()); }

private:
    Pace m_pace;
    std::shared_ptr<Budget::Claim> m_claim;
    Pace m_bufferPace;
    double m_buffersPerSecond;
    Reading<T> m_answer = Reading<T>::unavailable(notReadReason.toString());
};

} // namespace qs
