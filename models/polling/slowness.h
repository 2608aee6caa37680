#pragma once

#include "models/figures/units.h"

#include <algorithm>
#include <deque>

namespace qs {

/// Tells whether the server is itself slow, from the one request that is the same at every poll.
class SlownessMeter
{
public:
    /// The server's own time for that request, and how long we waited for it.
    void add(Seconds cost, Seconds waited)
    {
        m_usualCost = std::min(m_usualCost, cost);
        m_wasSlow.push_back(cost > std::max<Seconds>(m_usualCost * 10, 150ms) || waited > 1500ms);
        if (m_wasSlow.size() > 3)
            m_wasSlow.pop_front();
    }

    /// Two polls of the last three, so that one hiccup changes nothing.
    bool isSlow() const { return std::count(m_wasSlow.begin(), m_wasSlow.end(), true) >= 2; }

private:
    Seconds m_usualCost = Seconds::max() / 100;
    std::deque<bool> m_wasSlow;
};

} // namespace qs
