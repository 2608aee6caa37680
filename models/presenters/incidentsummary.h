#pragma once

#include "models/monitor/sourceview.h"

namespace qs {

/// What happened on one source in a stretch of time.
struct IncidentSummary {
    IncidentSummary(const SourceView& monitor, TimeRange within);

    struct Event {
        Instant at;
        /// Our own words, and then the server's.
        QString what;
        QString detail;
    };

    QString source;
    TimeRange range;
    /// Each root cause followed by its symptoms, the incident with the greatest impact first.
    std::vector<Alert> alerts;
    std::vector<JournalEntry> actions;
    /// Why the actions are not known, if they are not.
    QString journalProblem;
    std::vector<Event> timeline;
    /// The queues worth a chart, the most troubled first.
    std::vector<QueueId> queues;
    Health health = Health::Unknown;
    QString headline;
    /// About the first incident, each under its label: how long, the impact, the cause, and what was done.
    std::vector<std::pair<QString, QString>> account;

    /// For a chat. Server text stands in code spans, where no markup, link or mention works.
    QString toMarkdown() const;
};

} // namespace qs
