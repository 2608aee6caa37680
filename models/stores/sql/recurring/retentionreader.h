#pragma once

#include "models/stores/pacedquery.h"
#include "models/stores/sql/queuetable.h"

namespace qs {

/// Runs a description's `retention`.
class RetentionReader
{
public:
    void prepare(Round& round, const QueueTable& table, const Changes& changes);
    const PacedQuery<std::vector<Retention>>& query() const { return m_query; }

private:
    void compareWithLast(std::vector<Retention>& tables, Instant at) const;

    PacedQuery<std::vector<Retention>> m_query{Purpose::Detail, 5min, 0.02};
};

} // namespace qs
