#pragma once

#include "models/stores/round.h"

#include <array>

namespace qs {

/// Holds all of one source's requests together to a share of a server core.
///
/// A request's cost is known only once it has run, so a costly one overdraws. To keep that from holding up the rest,
/// the share is paid into four accounts: the server's state, quick counts, slow counts, and details. What a full
/// account cannot take goes to the others in that order. No debt takes more than 5 min to pay off, and none that stops
/// the polls more than 30 s.
class Budget
{
public:
    /// The first reading of each table is not held to the share, up to this much in all, so that a short watch gets
    /// whole answers.
    static constexpr Seconds firstCountAllowance = 5s;
    static constexpr Seconds firstDetailAllowance = 500ms;

    /// Pays in what has been earned at the share in force until now, and sets the share from now on.
    void advance(Seconds now, double share);
    /// For a new connection, at most once a minute.
    void renewAllowance(Seconds now);

    void endPoll() { m_isFirstPoll = false; }

    /// False while the polls themselves have cost more than their part.
    bool allowsPoll() const { return m_credit[Vitals] >= 0s; }

    struct Admitted {
        Request request;
        Seconds* account;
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
    enum Account { Vitals, QuickCounts, SlowCounts, Details };
    static constexpr std::array<double, 4> parts{0.35, 0.3, 0.2, 0.15};

    Seconds capacity(size_t account) const;
    Seconds* accountFor(const Request& request);
    bool excuses(const Admitted& admitted, Seconds cost);

    double m_share = 0;
    std::optional<Seconds> m_paidUntil;
    std::optional<Seconds> m_renewedAt;
    std::array<Seconds, 4> m_credit{};
    Seconds m_firstCounts{};
    Seconds m_firstDetails{};
    Seconds m_spent{};
    std::vector<Seconds> m_excusedAt;
    /// The highest rank of a detail that found its account empty: in this poll, and in the one before.
    double m_rankRefused = 0;
    double m_rankOwed = 0;
    bool m_wasBinding = false;
    bool m_isFirstPoll = false;
};

} // namespace qs
