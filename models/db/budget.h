#pragma once

#include "models/sample/units.h"

#include <memory>

namespace qs {

/// Holds all of one source's questions together to a share of a server core. While they ask for more, the dear ones
/// are slowed in proportion to their weight, and the cheap ones not at all.
class Budget
{
public:
    /// With the allowance, that leaves a little of a minute's 2% for overdrafts.
    static constexpr double share = 0.012;
    /// What may be spent at once, so that a short watch gets whole answers.
    static constexpr Seconds allowance = 400ms;

    /// One recurring question's standing.
    struct Claim {
        /// The share that it may have at most.
        double weight = 0;
        Seconds shortestGap{};
        /// Set where the answer seldom changes: its gap while time is short.
        Seconds leanGap{};
        /// Of its last asking.
        std::optional<Seconds> cost;
        Seconds askedAt{};
        Seconds wantedAt{};
        Seconds wantedEvery{};
        bool isListed = false;
    };

    bool allows(const std::shared_ptr<Claim>& claim, Seconds now);
    void spend(Claim& claim, Seconds cost, Seconds now);
    /// Shares the time out anew; call it at each poll.
    void rebalance(Seconds now);

    /// All that has been spent.
    Seconds spent() const { return m_spent; }
    /// Whether it has held a question back since the last rebalance.
    bool isBinding() const { return m_isBinding; }

private:
    Seconds creditAt(Seconds now) const { return std::min(allowance, m_credit + (now - m_spentAt) * share); }

    std::vector<std::weak_ptr<Claim>> m_claims;
    /// The part of its weight that each may use while there is no credit.
    double m_level = 1;
    Seconds m_credit = allowance;
    Seconds m_spentAt{};
    Seconds m_spent{};
    bool m_isBinding = false;
    bool m_hasNewcomers = false;
};

} // namespace qs
