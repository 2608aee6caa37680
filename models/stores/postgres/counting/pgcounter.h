#pragma once

#include "models/stores/postgres/counting/pagesurveyor.h"
#include "models/stores/postgres/counting/statecounter.h"

#include <deque>

namespace qs {

/// Counts a table on PostgreSQL by the cheapest means that its size allows: one scan while it is small, and beyond
/// that its indexes, with a survey of its pages for whatever they leave open.
class PgCounter : public JobCounter
{
public:
    PgCounter(const Layout& layout, int serverVersion);

    void prepare(Round& round, const CountContext& context) override;
    Counted figures(Instant now) const override;
    QString whyUnknown() const override;
    bool isLocked() const override;
    bool hasStarted() const override;
    Seconds cost() const override;

    const std::optional<TableSize>& size() const { return m_size; }
    const PageSurveyor& surveyor() const { return m_surveyor; }
    /// Whether a query that no index serves is affordable.
    bool isScannable() const { return !m_size || m_size->isScannable(); }
    bool indexesFailed() const
    {
        return m_states.back().filter().state == StateFilter::Failed && m_states.back().isServed();
    }
    /// The waiting and running states whose rows can be found at a bearable cost.
    std::vector<StateFilter> reachableStates() const;
    /// The states that no index serves, and that a partial index could.
    Reading<std::vector<StateFilter>> unindexedStates(const Layout& layout) const;

private:
    bool isLarge() const { return m_size && !m_size->isSmall(); }
    void prepareLarge(Round& round, const CountContext& context, const TableSize& size);
    void offerActivity(Round& round, const CountContext& context, const TableSize& size);
    QStringList queuesToCount(Round& round, const CountContext& context, const TableSize& size);

    std::optional<TableSize> m_size;
    PacedCount m_scan{Purpose::Count};

    PacedQuery<TableSize> m_largeSize{Purpose::Count, 0s, 0.1};
    PacedQuery<std::optional<Statement>> m_namesPlan{Purpose::Count, 1min, 0.05};
    PacedQuery<QStringList> m_names{Purpose::Count, 0s, 0.2};
    /// What the plans were made for.
    std::vector<RelationId> m_plannedIndexes;
    qint64 m_plannedPages = 0;
    std::deque<StateCounter> m_states;
    PageSurveyor m_surveyor;
    /// Run times and the last start, for a table that is too large for m_scan.
    PacedCount m_activity{Purpose::Detail, 10s, 0.3};
};

} // namespace qs
