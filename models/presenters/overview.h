#pragma once

#include "models/presenters/queuelistmodel.h"

namespace qs {

/// One figure, with the way to its details.
struct FigureCard {
    QString title;
    QString figure;
    /// Follows the figure, in smaller type.
    QString unit;
    QString note;
    /// Empty for a figure that nothing judges.
    std::optional<Health> health;
    bool isStale = false;
    std::vector<Point> trend;
    /// A queue's jobs out, beside its depth.
    std::vector<Point> flow;
    Selection selection;
    QString page;
};

struct IncidentLine {
    Health health = Health::Unknown;
    QString summary;
    /// Its state and time, and its source if there are several.
    QString when;
    QPointer<SourceView> monitor;
    /// Empty for a check.
    QString alertId;
};

/// What the first page says of all sources, beside the verdict.
struct Overview {
    Overview(const Fleet& fleet, size_t mostQueues);

    /// The causes of the leading incident that its verdict does not state, each with a label.
    std::vector<std::pair<QString, QString>> causes;
    std::vector<FigureCard> totals;
    /// Those that need a look, and then the busiest.
    std::vector<FigureCard> queues;
    QString queuesTitle;
    /// Each from the server where it is worst; none unless a source has them.
    std::vector<FigureCard> serverSignals;
    /// Open ones first, without the leading one. With none, and all well, the checks that say so.
    std::vector<IncidentLine> incidents;
    QString incidentsTitle = "Recent incidents";
    QString whenNoIncident;
    /// Of every trend: whole minutes, up to five.
    TimeRange range;
};

} // namespace qs
