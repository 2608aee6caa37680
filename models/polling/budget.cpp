#include "models/polling/budget.h"

namespace qs {

// Nine tenths of the share are paid in. With what can be saved and owed, that makes the share of any one minute.
constexpr double paidPart = 0.9;
constexpr Seconds savedFor = 4s;
/// This much of what is paid in goes to the debt, however much the quick requests want.
constexpr double repaidPart = 0.35;
constexpr Seconds slowRequest = 15ms;

Seconds Budget::capacity() const
{
    return savedFor * m_share;
}

void Budget::repay(Seconds atLeast)
{
    const Seconds repaid = std::min(-m_debt, std::max(atLeast, m_credit - capacity() / 2));
    // The floors: the polls stop for 30 s at most, and a debt is paid off within 5 min.
    m_credit = std::clamp<Seconds>(m_credit - repaid, -30s * m_share * paidPart * (1 - repaidPart), capacity());
    m_debt = std::max<Seconds>(m_debt + repaid, -5min * m_share * paidPart * repaidPart);
}

void Budget::advance(Seconds now, double share)
{
    // A larger share is there at once: an incident cannot wait for it to build up.
    const Seconds earned =
        (now - m_paidUntil.value_or(now)) * m_share * paidPart + savedFor * std::max(share - m_share, 0.0);
    m_share = share;
    m_paidUntil = now;
    m_rankLent.reset();
    m_credit += earned;
    repay(earned * repaidPart);
}

void Budget::renewAllowance(Seconds now)
{
    if (m_renewedAt && now - *m_renewedAt < 1min)
        return;
    m_renewedAt = now;
    m_isFirstPoll = true;
    m_firstCounts = 5s;
    m_firstDetails = 500ms;
}

bool Budget::beginPoll()
{
    // A costly one waits until there is something left for its counts.
    if (m_credit < std::min<Seconds>(m_stateCost - capacity() / 2, 0s))
        return false;
    m_stateCost = 0s;
    return true;
}

Seconds* Budget::payerOf(const Request& request, Seconds expected)
{
    const Purpose purpose = request.purpose;
    if (purpose == Purpose::Vital)
        return m_isFirstPoll && m_firstCounts > 0s ? &m_firstCounts : &m_credit;
    if (purpose == Purpose::SessionSample)
        return m_credit > capacity() * 0.4 ? &m_credit : nullptr;
    const bool isDetail = purpose == Purpose::Detail;
    if (Seconds& first = isDetail ? m_firstDetails : m_firstCounts; !request.lastCost && first > 0s)
        return &first;
    const bool isSlow = expected > slowRequest && purpose != Purpose::Estimate;
    if (!isSlow && m_credit + m_stateCost > capacity() * (isDetail ? 0.25 : -0.25))
        return &m_credit;
    // Whatever asks first in a poll must not always take the turn of one that has waited far longer.
    const double rank = request.rank + (isSlow && !isDetail ? 32 : 0);
    if (-m_debt > m_share * (isDetail ? 0.5s : 1s) && !(m_rankLent && rank > *m_rankLent * 2))
        return nullptr;
    m_rankLent = std::max(m_rankLent.value_or(0), rank);
    return &m_debt;
}

std::vector<Budget::Admitted> Budget::admit(std::vector<Request> requests)
{
    std::stable_sort(requests.begin(), requests.end(), [](const Request& a, const Request& b) {
        return std::tie(a.purpose, b.rank) < std::tie(b.purpose, a.rank);
    });
    std::vector<Admitted> admitted;
    for (Request& request : requests) {
        const Seconds expected = request.lastCost.value_or(request.purpose == Purpose::Detail ? 5ms : 2ms);
        if (Seconds* payer = payerOf(request, expected)) {
            *payer -= expected;
            repay(0s);
            admitted.push_back({std::move(request), payer, expected});
        } else if (request.purpose == Purpose::Count) {
            m_wasBinding = true;
        }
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
    const bool isVital = admitted.request.purpose == Purpose::Vital;
    m_stateCost += isVital && admitted.payer == &m_credit ? charged : 0s;
    // One that was taken for quick must not stop the polls either.
    const bool provedSlow = admitted.payer == &m_credit && !isVital && charged > admitted.expected + slowRequest;
    (provedSlow ? m_debt : *admitted.payer) += admitted.expected - charged;
    repay(0s);
    m_spent += charged;
    return charged;
}

} // namespace qs
