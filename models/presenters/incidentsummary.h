#pragma once

#include "models/presenters/incidentstory.h"

namespace qs {

/// What happened on one source in a stretch of time.
struct IncidentSummary {
    IncidentSummary(const SourceView& monitor, TimeRange within);

    QString source;
    TimeRange range;
    /// The one that hurt the most jobs first, and notes last.
    std::vector<IncidentStory> incidents;
    /// Those beyond the first few dozen.
    size_t moreIncidents = 0;
    /// What is said of a time without a warning; empty otherwise.
    QString quietText;
    /// For such a time, the deepest queues.
    std::vector<QueueId> queues;
    /// The markers and actions that belong to none of the incidents.
    std::vector<IncidentEvent> otherEvents;
    std::vector<JournalEntry> otherActions;

    /// For a chat. Server text stands in code spans, where no markup, link or mention works.
    QString toMarkdown() const;
};

QString incidentMarkdown(const IncidentStory& story);

} // namespace qs
