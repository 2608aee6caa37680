#include "models/history/outcomelog.h"

namespace qs {

void OutcomeLog::add(const QueueId& queue, const QString& kind, const JobTimes& added, bool isScaledUp, Instant at)
{
    constexpr qsizetype mostKinds = 500;
    if (added.ended <= 0 || (m_outcomes[queue].size() >= mostKinds && !m_outcomes[queue].contains(kind)))
        return;
    KindOutcomes& own = m_outcomes[queue][kind];
    own.lastEndAt = at;
    own.lastSuccessAt = added.failed < added.ended ? at : own.lastSuccessAt;
    own.failuresSeen += isScaledUp ? std::min(added.failed, 1.0) : added.failed;
    own.endedInRun += added.ended;
    own.failedInRun += added.failed;
    if (own.failedInRun < own.endedInRun * 0.9 || added.ended - added.failed >= std::max(3.0, added.failed)) {
        own.failuresSeen = 0;
        own.ended += std::exchange(own.endedInRun, 0);
        own.failed += std::exchange(own.failedInRun, 0);
    }
}

void OutcomeLog::forgetBefore(Instant at)
{
    for (auto& kinds : m_outcomes)
        kinds.removeIf([&](const auto& entry) { return entry.value().lastEndAt < at; });
    m_outcomes.removeIf([&](QHash<QueueId, QMap<QString, KindOutcomes>>::iterator entry) { return entry->isEmpty(); });
}

} // namespace qs
