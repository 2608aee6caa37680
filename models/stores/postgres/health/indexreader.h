#pragma once

#include "models/stores/pacedquery.h"
#include "models/stores/sql/queuetable.h"

namespace qs {

/// What a partial index's condition implies.
struct PredicateProof {
    /// Every row that the fetch wants is in the index.
    bool coversFetch = true;
    bool skipsFinished = false;
};
using PredicateProofs = QHash<QString, PredicateProof>;

/// Reads every index of every partition, and judges each by its shape against the fetch.
class IndexReader
{
public:
    void prepare(Round& round, const QueueTable& table, const Changes& changes);
    void hurry() { m_rows.hurry(); }

    Reading<std::vector<IndexStats>> indexes() const;
    QString failure() const
    {
        return m_rows.failure().isEmpty() && !m_isJudged ? m_proofs.failure() : m_rows.failure();
    }
    bool wasLocked() const { return m_rows.wasLocked() || (!m_isJudged && m_proofs.wasLocked()); }

private:
    std::vector<RelationId> m_partitions;
    PacedQuery<DbRows> m_rows{Purpose::Detail, 3s, 0.1};
    PacedQuery<PredicateProofs> m_proofs{Purpose::Detail};
    PredicateProofs m_known;
    bool m_isJudged = false;
    Reading<std::vector<IndexStats>> m_indexes;
};

} // namespace qs
