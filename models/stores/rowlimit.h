#pragma once

#include "models/stores/pacedquery.h"

namespace qs {

/// The longest that a query for details may run.
constexpr Seconds detailTimeLimit = 400ms;

/// How many rows such a query reads. After a timeout it reads few for a while, since a lower bound says more than
/// nothing.
class RowLimit
{
public:
    explicit RowLimit(qint64 usual) : m_usual(usual) {}

    qint64 next(Pacer& query, Instant now)
    {
        if (query.timedOut() && now >= m_reducedUntil) {
            m_reducedUntil = now + 10min;
            query.hurry();
        }
        return now < m_reducedUntil ? m_usual / 20 : m_usual;
    }

private:
    qint64 m_usual;
    Instant m_reducedUntil;
};

} // namespace qs
