#pragma once

#include "models/alerts/alertbook.h"

namespace qs {

/// A root cause with its symptoms, open or past. It is valid for as long as the alerts are.
struct AlertGroup {
    /// The root cause first.
    std::vector<const Alert*> alerts;
    Impact impact;
    /// When it was first seen, and when it was measured to begin.
    Instant since;
    Instant began;
    /// Empty while it goes on.
    std::optional<Instant> endedAt;

    const Alert& root() const { return *alerts.front(); }
    /// What speaks for it: while it goes on its first open alert, and afterwards its root.
    const Alert& speaker() const;
    bool has(const QString& alertId) const;
    bool matters() const;
    bool wasSeenToEnd() const;
    /// At present while it goes on, and afterwards at its worst.
    Health health() const;
    /// "Critical", "Resolved" and so on, and the sign for that. While its source is not live, nothing is confirmed.
    QString state(bool isLive) const;
    Health badge(bool isLive) const;
    /// What hurts, as a sentence, without its cause.
    QString headline() const;
    /// Those that its alerts name or are shown to hold up, the root's first.
    std::vector<QueueId> queues() const;
};

/// Open ones first, in the order of their alerts; then those that ended last.
std::vector<AlertGroup> groupIntoIncidents(const std::vector<const Alert*>& alerts);
std::optional<AlertGroup> incidentWithAlert(const std::vector<const Alert*>& alerts, const QString& alertId);
/// Those that touch the range, the one that hurt the most jobs first.
std::vector<AlertGroup> incidentsWithin(const std::vector<const Alert*>& alerts, TimeRange range);

} // namespace qs
