#pragma once

#include "models/stores/counts/pacedcount.h"
#include "models/stores/postgres/counting/duecounter.h"
#include "models/stores/postgres/counting/indexplan.h"
#include "models/stores/postgres/counting/surveyquery.h"
#include "models/stores/sql/readers/jobcounter.h"

namespace qs {

/// Counts one state of a large table through an index. Short queues are counted apart from deep ones, so that they
/// stay fresh however long a deep one takes.
class StateCounter
{
public:
    explicit StateCounter(StateFilter filter) : m_filter(std::move(filter)), m_due(m_filter.kind) {}

    /// `hasEstimate` says that something else keeps a deep queue's figure fresh.
    void prepare(Round& round, const CountContext& context, const TableSize& size, const QStringList& queues,
                 bool hasEstimate);
    /// The table's indexes or size have changed so much that its plans may have.
    void replan()
    {
        m_plan.hurry();
        m_due.replan();
    }

    Counted figures(Instant now) const;
    const StateFilter& filter() const { return m_filter; }
    const Reading<IndexPlan>& plan() const { return m_plan.answer(); }
    /// The deep queues' last count, if it covers them all and is recent.
    std::optional<LastCount> lastCount(Instant now, double deletesPerSecond) const;
    bool isServed() const { return plan().isKnown() && plan()->isServed(); }
    /// Its ready jobs are counted, and those due later are too many for that.
    bool countsOnlyDue() const { return m_due.isInCharge(); }
    /// An exact count is possible and cheap enough to repeat every few seconds, at this share of a core.
    bool keepsUp(double share) const;
    QString failure() const;
    bool wasLocked() const;
    Seconds cost() const
    {
        if (countsOnlyDue())
            return m_due.cost();
        return m_short.lastCost().value_or(0s) + (m_deepQueues.isEmpty() ? 0s : m_deep.lastCost().value_or(0s));
    }

private:
    void offerShort(Round& round, const CountContext& context, QStringList queues);
    void offerDeep(Round& round, const CountContext& context, bool hasEstimate);
    void offerDueOnly(Round& round, const CountContext& context);
    const Pacer* firstFailed() const;
    qint64 jobsIn(const QueueStats& queue) const;

    StateFilter m_filter;
    DueCounter m_due;
    PacedQuery<IndexPlan> m_plan{Purpose::Count, 30s, 0.05};
    PacedCount m_short{Purpose::Count};
    PacedCount m_deep{Purpose::Count};
    /// The ready jobs of a queue that is deep only in jobs due later.
    PacedCount m_dueOnly{Purpose::Count};
    QStringList m_shortQueues;
    QStringList m_deepQueues;
    QStringList m_mostlyScheduled;
    /// A queue has become deep, and has had no count since.
    bool m_hasUncounted = false;
    qint64 m_limit = 0;
    Instant m_nextDue;
};

} // namespace qs
