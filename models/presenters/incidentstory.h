#pragma once

#include "models/monitor/sourceview.h"
#include "models/presenters/incidentchain.h"

namespace qs {

struct IncidentEvent {
    enum Kind { Alerted, Ended, Marked, Noted, Acted };

    Instant at;
    Kind kind = Alerted;
    /// Our own words, and then the server's or a person's.
    QString what;
    QString detail;
    /// What stands for it on the charts; empty if it is not on them.
    QString letter;
};

/// One incident, open or past, as the window, the browser and the report tell it.
struct IncidentStory {
    IncidentStory(const SourceView& monitor, const AlertGroup& incident);

    struct Figure {
        QString value;
        QString label;
    };

    QString source;
    /// Of the root cause.
    QString id;
    bool isOpen = false;
    /// How bad it is or was, and what stands beside its state.
    Health health = Health::Unknown;
    Health badge = Health::Unknown;
    QString state;
    /// When it was seen, as a phrase.
    QString when;
    QString headline;
    /// Why what it says may no longer hold; empty if it does.
    QString staleness;

    /// What hurts, as large figures and as sentences.
    std::vector<Figure> figures;
    QString impact;
    IncidentChain chain;
    QString nextStep;
    /// The ids of the fixes on offer.
    QStringList fixes;

    std::vector<IncidentEvent> timeline;
    /// Those of the journal that were about this incident, and what came of them.
    std::vector<JournalEntry> actions;
    QString outcome;
    /// The first few, for their evidence, the root cause first.
    std::vector<Alert> alerts;
    size_t moreAlerts = 0;

    /// What its charts show: the time around it, and the queue that shows it best.
    TimeRange range;
    TimeRange seen;
    std::optional<QueueId> queue;
    /// Of each alert that was its root for a time, the oldest first.
    std::vector<IncidentPictures> pictures;
};

/// "Root cause: consumer-stalled", "Symptom: backlog-age" or "Note: index-bloat".
QString alertRoleIn(const IncidentStory& story, const Alert& alert);

} // namespace qs
