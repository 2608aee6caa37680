#pragma once

#include "models/stores/counts/pacedcount.h"
#include "models/stores/sql/readers/jobcounter.h"
#include "models/stores/sql/readers/rangecounter.h"

namespace qs {

/// Counts a table with one statement for each state, over all its queues. Where that is too slow, it goes by ranges of
/// ids, or else leaves the ages to a lower bound.
class SqlCounter : public JobCounter
{
public:
    void prepare(Round& round, const CountContext& context) override;
    Counted figures(Instant now) const override;
    QString whyUnknown() const override
    {
        return m_whole.failure().isEmpty() ? notReadReason.toString() : m_whole.failure();
    }
    bool isLocked() const override { return m_whole.wasLocked(); }
    bool hasStarted() const override;
    Seconds cost() const override { return m_whole.lastCost().value_or(0s); }

private:
    enum Way { Whole, ByRanges, InParts };

    PacedQuery<QStringList> m_names{Purpose::Count, 0s, 0.3};
    PacedCount m_whole{Purpose::Count};
    /// Too many jobs wait to look at the age of each.
    bool m_isDeep = false;
    Way m_way = Whole;
    RangeCounter m_ranges;
    /// The parts: lower bounds of every figure, and the exact number of waiting jobs.
    PacedCount m_depth{Purpose::Count};
    PacedCount m_firstRows{Purpose::Count};
};

} // namespace qs
