#pragma once

#include "models/figures/sample.h"

#include <QSet>

namespace qs {

/// What the monitor knows of the need to look closely, beyond the figures themselves.
struct Attention {
    /// Somebody is waiting for a verdict, or an alert is open.
    bool isRaised = false;
    /// The tables that open alerts are about.
    QSet<QString> tables;
};

/// Finds the tables that have a queue which is behind or changing fast.
class UrgencyTracker
{
public:
    static constexpr Seconds behindAfter = 15s;
    /// A table stays urgent for this long, so that the end of an incident is seen as clearly as its start.
    static constexpr Seconds staysFor = 30s;

    void observe(const Sample& sample);
    QSet<QString> urgentTables() const;

private:
    QHash<QueueId, Count> m_ready;
    QHash<QueueId, qint64> m_retrying;
    QHash<QString, Instant> m_urgentAt;
};

} // namespace qs
