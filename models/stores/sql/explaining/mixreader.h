#pragma once

#include "models/figures/queuestats.h"
#include "models/stores/pacedquery.h"
#include "models/stores/sql/queuetable.h"
#include "models/stores/sql/statefilter.h"

#include <span>

namespace qs {

/// Samples a table's waiting, running and failing jobs, and finds what each kind has in common. While all is well, it
/// learns the usual mix.
class MixReader
{
public:
    /// `states` are those that can be found at a bearable cost, and `queues` the latest figures.
    void prepare(Round& round, const QueueTable& table, const Changes& changes, std::span<const QueueStats> queues,
                 const std::vector<StateFilter>& states, bool isScannable);
    /// The queue must have its retries and failures by now.
    void complete(QueueStats& queue);

private:
    using Mixes = std::map<QString, JobMix>;
    using Role = JobSample JobMix::*;

    Mixes understand(const Reply& reply, const std::vector<Role>& roles, const QueueTable& table, bool isCalm);

    PacedQuery<Mixes> m_query{Purpose::Detail};
    std::optional<double> m_usualDepth;
    bool m_sawFailures = false;
    /// How often each value was seen while all was well, by a hash of its queue, its property and itself.
    QHash<size_t, double> m_usual;
    QHash<QString, double> m_usualRows;
};

} // namespace qs
