#pragma once

#include "models/config/proposal.h"
#include "models/stores/sql/discovery.h"

namespace qs {

struct Candidate {
    QString table;
    QString bareName;
    qint64 rows = 0;
    std::vector<ColumnFacts> columns;
};

/// The tables on PostgreSQL that look like a queue or an outbox, and that no description fits yet.
Query<std::vector<Candidate>> candidatesQuery(const Discovery& watched);
/// A first description of one, from its columns and the values of its status column.
Query<std::optional<Proposal>> proposalQuery(Candidate candidate);

} // namespace qs
