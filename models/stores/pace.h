#pragma once

#include "models/sample/clock.h"

#include <algorithm>
#include <condition_variable>
#include <stop_token>

namespace qs {

/// Holds one recurring question to a share of the server's time: a dear question is asked less often.
class Pace
{
public:
    explicit Pace(double share, Seconds shortestGap = 0s, Seconds allowance = burst)
        : m_share(share), m_shortestGap(shortestGap), m_allowance(allowance), m_credit(allowance)
    {
    }

    bool isDue(Seconds now) const { return now >= m_notBefore; }

    void spend(Seconds cost, Seconds now)
    {
        m_credit = std::min(m_allowance, m_credit + (now - m_spentAt) * m_share) - cost;
        m_spentAt = now;
        m_notBefore = now + std::max(m_shortestGap, -m_credit / m_share);
    }

    /// What may be spent at once, so that a short watch gets whole answers.
    static constexpr Seconds burst = 500ms;

private:
    double m_share;
    Seconds m_shortestGap;
    Seconds m_allowance;
    Seconds m_credit;
    Seconds m_spentAt{};
    Seconds m_notBefore{};
};

} // namespace qs
