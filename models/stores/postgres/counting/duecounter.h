#pragma once

#include "models/stores/counts/pacedcount.h"
#include "models/stores/postgres/counting/tablesize.h"
#include "models/stores/sql/readers/jobcounter.h"

namespace qs {

/// Counts the ready jobs of a table that has too many waiting ones to count, through an index on the due time. It never
/// reads a job that is due later, so it says nothing about those.
class DueCounter
{
public:
    explicit DueCounter(WaitingKind kind) : m_kind(std::move(kind)) {}

    void prepare(Round& round, const CountContext& context, const TableSize& size);
    void replan() { m_plan.hurry(); }

    /// It gives the ready jobs exactly, or is about to try. No other count of them is needed then.
    bool isInCharge() const;
    Counted figures(Instant now) const { return walk() == Walk::None ? Counted() : m_count.figures(now); }
    Seconds cost() const { return isInCharge() ? m_count.lastCost().value_or(0s) : 0s; }
    /// Why its last count failed, if it is still in charge.
    QString failure() const { return isInCharge() ? m_count.failure() : QString(); }
    bool wasLocked() const { return isInCharge() && m_count.wasLocked(); }

private:
    enum class Walk { None, ByDueTime, ByPriority };

    Walk walk() const { return m_plan.answer().valueOr(Walk::None); }
    Statement statement(const QueueTable& table, Walk walk, double since) const;
    Query<Walk> planQuery(const QueueTable& table, const TableSize& size) const;
    Query<Counted> countQuery(const QueueTable& table, double since) const;

    WaitingKind m_kind;
    PacedQuery<Walk> m_plan{Purpose::Count, 30s, 0.05};
    PacedCount m_count{Purpose::Count};
};

} // namespace qs
