#pragma once

#include "models/figures/queuestats.h"

#include <QMap>

namespace qs {

/// How the jobs of one kind have ended.
struct KindOutcomes {
    /// Before the present run of failures.
    double ended = 0;
    double failed = 0;
    /// The present run, with the few successes that may lie within it.
    double endedInRun = 0;
    double failedInRun = 0;
    /// The failed rows of it that were read. In a sample one row stands for many jobs.
    double failuresSeen = 0;
    Instant lastEndAt;
    Instant lastSuccessAt;
};

/// Follows each kind over any length of time, so that one that runs once an hour is judged as well as a common one.
class OutcomeLog
{
public:
    void add(const QueueId& queue, const QString& kind, const JobTimes& added, bool isScaledUp, Instant at);
    void forgetBefore(Instant at);
    qsizetype queues() const { return m_outcomes.size(); }
    /// By kind; the name is empty where the system has none.
    QMap<QString, KindOutcomes> of(const QueueId& queue) const { return m_outcomes.value(queue); }

private:
    QHash<QueueId, QMap<QString, KindOutcomes>> m_outcomes;
};

} // namespace qs
