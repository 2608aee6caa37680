#pragma once

#include "models/figures/reading.h"
#include "models/stores/round.h"

namespace qs {

/// An answer that has not been confirmed for this long is dropped.
constexpr Seconds oldestUsefulFigure = 10min;

QString reasonFor(const SqlError& error);

/// What a function reads, or why the server would not say.
template <typename Read>
auto attempt(Read&& read) -> Reading<decltype(read())>
{
    using Result = Reading<decltype(read())>;
    try {
        return Result::exact(read());
    } catch (const SqlError& error) {
        return Result::unavailable(reasonFor(error));
    }
}

/// What this poll knows about changes to the rows that a query reads.
struct Changes {
    /// The server's counters can be this far behind.
    static constexpr Seconds counterLag = 10s;

    /// Stays the same only while nothing at all is committed. Empty where that cannot be seen.
    std::optional<qint64> commits;
    /// Moves when those rows change, but may move late. Empty where that cannot be seen.
    std::optional<qint64> counters;
    /// For how long counters that stand still are trusted while others commit.
    Seconds trustedFor{};
    /// A queue that depends on it is in trouble.
    bool isUrgent = false;

    /// For an answer that time alone can change.
    Changes withoutProof() const { return {.isUrgent = isUrgent}; }
};

/// Decides when a recurring query is asked again.
class Pacer
{
public:
    explicit Pacer(Purpose purpose, Seconds shortestGap = 0s, double part = 1)
        : purpose(purpose), shortestGap(shortestGap), part(part)
    {
    }

    Purpose purpose;
    Seconds shortestGap;
    /// The most that it may take of the source's share.
    double part;

    /// What it is about has changed: it is asked again at once, as far as the budget allows.
    void hurry() { m_isHurried = true; }
    /// The passing of time alone changes the answer then.
    void expireAt(Instant at) { m_expiresAt = at; }

    std::optional<Seconds> lastCost() const { return m_cost; }
    bool hasRun() const { return m_cost.has_value(); }
    bool ranIn(const Round& round) const { return m_ranInPoll == round.poll; }
    /// The latest time at which the answer is known to have been true.
    Instant trueAt() const { return m_trueAt; }
    /// Why its last run failed; empty if it did not.
    const QString& failure() const { return m_failure; }
    bool failedWith(ErrorKind kind) const { return !m_failure.isEmpty() && m_failureKind == kind; }
    bool timedOut() const { return failedWith(ErrorKind::Cancelled); }
    bool wasLocked() const { return failedWith(ErrorKind::Locked); }
    /// Waiting will not help: the server refuses it, or it times out again and again.
    bool keepsFailing() const { return !m_failure.isEmpty() && (!timedOut() || m_failuresInARow >= 3); }

protected:
    /// Empty if it is not due. The caller adds what to run.
    std::optional<Request> requestIfDue(Round& round, const Changes& changes);
    void forgetRun()
    {
        m_expiresAt = {};
        m_failure.clear();
    }
    void noteRun(const Reply& reply, const SqlError* error);

private:
    /// Whether nothing shows that the answer has changed; moves trueAt on if so.
    bool seemsUnchanged(const Round& round, const Changes& changes);

    std::optional<Seconds> m_cost;
    Changes m_changesAtRun;
    Changes m_changesAtOffer;
    int m_offeredInPoll = -1;
    int m_ranInPoll = -1;
    Instant m_offeredAt;
    Instant m_ranAt;
    Instant m_trueAt;
    Instant m_expiresAt = Instant::max();
    std::optional<Instant> m_wantedSince;
    QString m_failure;
    ErrorKind m_failureKind = ErrorKind::Other;
    int m_failuresInARow = 0;
    bool m_isHurried = false;
};

/// A recurring query with its last answer. It must stay where it is until the round has run.
template <typename T>
class PacedQuery : public Pacer
{
public:
    using Pacer::Pacer;

    /// Adds it to the round if it is due, at most once in a poll. `make` is called only if the budget allows it, and
    /// `then` after an answer has come.
    void offer(Round& round, const Changes& changes, std::function<Query<T>()> make,
               std::function<void(T&, const Reply&)> then = {})
    {
        auto request = requestIfDue(round, changes);
        if (!request)
            return;
        request->prepare = [this, make = std::move(make)] {
            Query<T> query = make();
            m_parse = std::move(query.parse);
            return std::move(query.batch);
        };
        request->take = [this, then = std::move(then)](const Reply& reply) {
            try {
                T answer = m_parse(reply);
                noteRun(reply, nullptr);
                if (then)
                    then(answer, reply);
                m_answer = {std::move(answer), Quality::Exact, reply.at};
            } catch (const SqlError& error) {
                noteRun(reply, &error);
                // After a timeout the last answer is no less true than it was, and says how old it is.
                if (!error.isCancelled() || !m_answer.isKnown())
                    m_answer = Reading<T>::unavailable(failure());
            }
        };
        round.requests.push_back(std::move(*request));
    }

    /// With the time at which it was read; trueAt() may be later.
    const Reading<T>& answer() const { return m_answer; }
    /// The answer, dated when it was last known to be true.
    Reading<T> current() const
    {
        return m_answer.isKnown() ? Reading<T>(m_answer.value(), Quality::Exact, trueAt()) : m_answer;
    }
    /// Drops an answer that no longer holds.
    void forget()
    {
        m_answer = Reading<T>::unavailable(notReadReason.toString());
        forgetRun();
    }

private:
    std::function<T(const Reply&)> m_parse;
    Reading<T> m_answer = Reading<T>::unavailable(notReadReason.toString());
};

} // namespace qs
