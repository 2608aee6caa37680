#include "models/db/budget.h"

#include <memory>

namespace qs {

bool Budget::allows(const std::shared_ptr<Claim>& claim, Seconds now)
{
    if (!std::exchange(claim->isListed, true))
        m_claims.push_back(claim);
    else
        claim->wantedEvery = now - claim->wantedAt;
    claim->wantedAt = now;

    // One that has no answer at all may borrow a little.
    const bool allowed =
        creditAt(now) > (claim->leanGap > 0s ? allowance / 2 : 0s) ||
        (claim->cost ? now - claim->askedAt >= std::max(claim->leanGap, *claim->cost / (m_level * claim->weight))
                     : creditAt(now) > -1s);
    m_isBinding = m_isBinding || (!allowed && claim->leanGap == 0s);
    m_hasNewcomers = m_hasNewcomers || (!allowed && !claim->cost);
    return allowed;
}

void Budget::spend(Claim& claim, Seconds cost, Seconds now)
{
    m_credit = creditAt(now) - cost;
    m_spentAt = claim.askedAt = now;
    m_spent += cost;
    claim.cost = cost;
}

void Budget::rebalance(Seconds now)
{
    std::erase_if(m_claims, [](const auto& claim) { return claim.expired(); });
    std::vector<std::pair<double, double>> demands;
    for (const auto& each : m_claims) {
        const auto claim = each.lock();
        const Seconds period = std::max<Seconds>({claim->wantedEvery, claim->shortestGap, claim->leanGap, 1ms});
        if (claim->cost && now - claim->wantedAt <= period * 2 + 10s)
            demands.emplace_back(*claim->cost / period, claim->weight);
    }
    // Less than the share is handed out, so that a debt is paid off; sooner if some still wait for a first answer.
    const double available = share * (std::exchange(m_hasNewcomers, false) ? 0.4 : 0.85);
    double low = 1e-6;
    double high = 1;
    for (int step = 0; step < 24; ++step) {
        const double level = std::sqrt(low * high);
        double used = 0;
        for (const auto& [demand, weight] : demands)
            used += std::min(demand, level * weight);
        (used > available ? high : low) = level;
    }
    m_level = low;
    m_isBinding = false;
}

} // namespace qs
