#pragma once

#include "models/alerts/alertbook.h"
#include "models/plans/journal.h"

namespace qs {

/// A root cause with its symptoms, looked back on.
struct PastIncident {
    /// The root cause first. Each has its worst finding.
    std::vector<Alert> alerts;
    Impact impact;
    Instant since;
    /// Empty while it goes on.
    std::optional<Instant> endedAt;
};

/// Those that touch the range, the one that hurt the most jobs first.
std::vector<PastIncident> incidentsWithin(const std::vector<const Alert*>& alerts, TimeRange range);

/// The postmortem's lines, each with its label.
std::vector<std::pair<QString, QString>> accountOf(const PastIncident& incident,
                                                   const Reading<std::vector<JournalEntry>>& journal, TimeRange range);

} // namespace qs
