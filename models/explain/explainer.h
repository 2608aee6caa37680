#pragma once

#include "models/figures/observation.h"
#include "models/history/history.h"

namespace qs {

/// Explains the troubles of one poll by measuring them. Past a number of queues it explains no more.
class Explainer
{
public:
    explicit Explainer(const History& history) : m_history(history) {}

    Explanation ofBacklog(const QueueStats& queue);
    Explanation ofFailures(const QueueStats& queue);
    /// For a trouble of a whole table, which began at that time, and is in that statement if it is in any.
    Explanation ofTable(const QString& table, std::optional<Instant> onset, const QString& statement = {}) const;

private:
    const History& m_history;
    QHash<QueueId, Explanation> m_backlogs;
    QHash<QueueId, Explanation> m_failures;
};

} // namespace qs
