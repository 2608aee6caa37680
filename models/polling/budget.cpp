#include "models/polling/budget.h"

namespace qs {

// Nine tenths of the share are paid in, and six seconds' worth can be saved: together the share of any one minute.
constexpr double paidPart = 0.9;
constexpr Seconds savedFor = 6s;

Seconds Budget::capacity(size_t account) const
{
    return savedFor * m_share * parts[account];
}

void Budget::advance(Seconds now, double share)
{
    const Seconds earned = (now - m_paidUntil.value_or(now)) * m_share * paidPart;
    const double before = std::exchange(m_share, share);
    m_paidUntil = now;

    Seconds spare{};
    for (size_t account = 0; account < parts.size(); ++account) {
        // A larger share is there at once: an incident cannot wait for it to build up.
        m_credit[account] += earned * parts[account] + savedFor * parts[account] * std::max(share - before, 0.0);
        spare += std::clamp<Seconds>(m_credit[account] - capacity(account), 0s, earned * parts[account]);
        m_credit[account] = std::min(m_credit[account], capacity(account));
    }
    for (size_t account = 0; account < parts.size(); ++account) {
        const Seconds taken = std::min(spare, capacity(account) - m_credit[account]);
        m_credit[account] += taken;
        spare -= taken;
    }
}

void Budget::renewAllowance(Seconds now)
{
    if (m_renewedAt && now - *m_renewedAt < 1min)
        return;
    m_renewedAt = now;
    m_isFirstPoll = true;
    m_firstCounts = firstCountAllowance;
    m_firstDetails = firstDetailAllowance;
}

Seconds* Budget::accountFor(const Request& request)
{
    constexpr Seconds slowCount = 15ms;
    switch (request.purpose) {
    case Purpose::Vital:
        return m_isFirstPoll && m_firstCounts > 0s ? &m_firstCounts : &m_credit[Vitals];
    case Purpose::Estimate:
        return &m_credit[QuickCounts];
    case Purpose::Count:
        if (!request.lastCost && m_firstCounts > 0s)
            return &m_firstCounts;
        return &m_credit[request.lastCost > slowCount ? SlowCounts : QuickCounts];
    case Purpose::Detail:
        return !request.lastCost && m_firstDetails > 0s ? &m_firstDetails : &m_credit[Details];
    case Purpose::SessionSample:
        break;
    }
    return &m_credit[Details];
}

std::vector<Budget::Admitted> Budget::admit(std::vector<Request> requests)
{
    std::stable_sort(requests.begin(), requests.end(), [](const Request& a, const Request& b) {
        return std::tie(a.purpose, b.rank) < std::tie(b.purpose, a.rank);
    });
    if (!requests.empty() && requests.front().purpose == Purpose::Vital)
        m_rankOwed = std::exchange(m_rankRefused, 0);
    std::vector<Admitted> admitted;
    for (Request& request : requests) {
        Seconds* account = accountFor(request);
        const Seconds floor = request.purpose == Purpose::SessionSample ? capacity(Details) / 2 : 0s;
        if (request.purpose != Purpose::Vital && *account <= floor) {
            m_wasBinding = m_wasBinding || request.purpose == Purpose::Count;
            if (request.purpose == Purpose::Detail)
                m_rankRefused = std::max(m_rankRefused, request.rank);
            continue;
        }
        // A poll has several rounds, and the first must not always take what a later one has waited for.
        if (request.purpose == Purpose::Detail && account == &m_credit[Details]) {
            if (request.rank < m_rankOwed / 2)
                continue;
            m_rankOwed = request.rank >= m_rankOwed ? 0 : m_rankOwed;
        }
        const Seconds expected = request.lastCost.value_or(request.purpose == Purpose::Detail ? 5ms : 2ms);
        *account -= expected;
        admitted.push_back({std::move(request), account, expected});
    }
    return admitted;
}

bool Budget::excuses(const Admitted& admitted, Seconds cost)
{
    // Bounded, since a query whose cost swings could pass for this at every other run.
    constexpr size_t mostExcused = 5;
    const Seconds now = m_paidUntil.value_or(0s);
    std::erase_if(m_excusedAt, [&](Seconds at) { return now - at > 10min; });
    const bool hasUsualCost = admitted.request.lastCost || admitted.request.purpose == Purpose::Vital;
    if (!hasUsualCost || cost < std::max<Seconds>(admitted.expected * 10, 500ms) || m_excusedAt.size() >= mostExcused ||
        (!m_excusedAt.empty() && now - m_excusedAt.back() < 5s))
        return false;
    m_excusedAt.push_back(now);
    return true;
}

Seconds Budget::settle(const Admitted& admitted, Seconds cost)
{
    const Seconds charged = excuses(admitted, cost) ? admitted.expected : cost;
    *admitted.account += admitted.expected - charged;
    for (size_t account = 0; account < parts.size(); ++account) {
        const Seconds longestDebt = account == Vitals ? 30s : 5min;
        m_credit[account] = std::max(m_credit[account], -longestDebt * m_share * paidPart * parts[account]);
    }
    m_spent += charged;
    return charged;
}

} // namespace qs
