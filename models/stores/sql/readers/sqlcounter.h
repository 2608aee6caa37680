#pragma once

#include "models/stores/counts/pacedcount.h"
#include "models/stores/sql/readers/jobcounter.h"

namespace qs {

/// Counts a table on MySQL or SQLite: one statement for each state, over all its queues.
class SqlCounter : public JobCounter
{
public:
    void prepare(Round& round, const CountContext& context) override;
    Counted figures(Instant now) const override;
    QString whyUnknown() const override
    {
        return m_full.failure().isEmpty() ? notReadReason.toString() : m_full.failure();
    }
    bool isLocked() const override { return m_full.wasLocked(); }
    bool hasStarted() const override { return m_full.hasRun() && (!timesOut() || m_capped.hasRun()); }
    Seconds cost() const override { return m_full.lastCost().value_or(0s); }

private:
    bool timesOut() const { return m_full.timedOut(); }

    PacedQuery<QStringList> m_names{Purpose::Count, 0s, 0.3};
    PacedCount m_full{Purpose::Count};
    /// While the full count times out: lower bounds of every figure, and the exact number of waiting jobs.
    PacedCount m_capped{Purpose::Count};
    PacedCount m_depth{Purpose::Count};
};

} // namespace qs
