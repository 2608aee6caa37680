#pragma once

#include "models/stores/batch.h"

namespace qs {

/// What a session learns as it connects, where its reader needs that.
struct Peer {
    int version = 0;
    /// "host:port".
    QString address;
};

/// A connection to any store, as watching uses it. It stays on one thread, never the GUI's. Every call may throw a
/// ConnectionError, after which the session is of no more use.
class StoreSession
{
public:
    /// A store that says nothing for this long is taken to be down.
    static constexpr Seconds silenceTimeout = 5s;

    virtual ~StoreSession() = default;

    /// Runs the batches in order, read-only and time-limited, in one round trip where the store allows.
    virtual std::vector<Reply> run(const std::vector<Batch>& batches) = 0;
    /// Proves that the store still answers.
    virtual void ping() = 0;
    virtual Peer peer() const { return {}; }

    template <typename T>
    T ask(const Query<T>& query)
    {
        return query.parse(run({query.batch}).front());
    }
    /// Throws the statement's SqlError.
    DbRows read(const Statement& statement, Planner planner = Planner::Free)
    {
        return ask(rowsQuery(statement, planner));
    }
    /// As read, but the error is in the answer.
    Answer tryRead(const Statement& statement) { return run({Batch{{statement}}}).front().answers.front(); }

    int roundTrips() const { return m_roundTrips; }
    /// Called as each batch is answered, so that a long round trip can be told from a silent one.
    void setOnAnswer(std::function<void()> call) { m_onAnswer = std::move(call); }

protected:
    void countRoundTrip() { ++m_roundTrips; }

    /// Dates a reply that has just come, from how long ago the server began on it.
    Reply answered(Reply reply, Seconds beganAgo) const
    {
        reply.at = clockNow() - beganAgo;
        if (m_onAnswer)
            m_onAnswer();
        return reply;
    }

private:
    int m_roundTrips = 0;
    std::function<void()> m_onAnswer;
};

} // namespace qs
