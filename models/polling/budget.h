#pragma once

#include "models/stores/round.h"

namespace qs {

/// A token bucket that holds all of one source's requests together to a share of a server core.
///
/// The server's state and quick requests are paid for at once. A slow one would empty the bucket for a long time, so
/// its cost is owed, and paid off bit by bit. That debt holds up only the requests that would add to it.
class Budget
{
public:
    /// Pays in what has been earned at the share in force until now, and sets the share from now on.
    void advance(Seconds now, double share);
    /// For a new connection, at most once a minute.
    void renewAllowance(Seconds now);

    /// False while the polls themselves have cost too much.
    bool beginPoll();
    void endPoll() { m_isFirstPoll = false; }

    struct Admitted {
        Request request;
        Seconds* payer;
        Seconds expected;
    };
    /// Those that may run now, in the order to run them.
    std::vector<Admitted> admit(std::vector<Request> requests);
    /// Returns what it was charged. A request that suddenly takes far longer than usual has met a server that stood
    /// still, and is charged as usual. If it is as slow the next time, it pays in full.
    Seconds settle(const Admitted& admitted, Seconds cost);

    Seconds spent() const { return m_spent; }
    /// Whether it has held a count back since the last call.
    bool takeWasBinding() { return std::exchange(m_wasBinding, false); }

private:
    Seconds capacity() const;
    void repay(Seconds atLeast);
    /// Null if it has to wait.
    Seconds* payerOf(const Request& request, Seconds expected);
    bool excuses(const Admitted& admitted, Seconds cost);

    double m_share = 0;
    std::optional<Seconds> m_paidUntil;
    std::optional<Seconds> m_renewedAt;
    Seconds m_credit{};
    /// Zero or less.
    Seconds m_debt{};
    /// What is left for the first reading of each table, which is not held to the share.
    Seconds m_firstCounts{};
    Seconds m_firstDetails{};
    /// What the server's state took in the latest poll.
    Seconds m_stateCost{};
    Seconds m_spent{};
    std::vector<Seconds> m_excusedAt;
    /// The highest rank of those that have added to the debt in this poll.
    std::optional<double> m_rankLent;
    bool m_wasBinding = false;
    bool m_isFirstPoll = false;
};

} // namespace qs
