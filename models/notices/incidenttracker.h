#pragma once

#include "models/alerts/alertbook.h"

#include <QJsonObject>
#include <QMap>

namespace qs {

/// A root cause with its symptoms, as one poll shows it.
struct Trouble {
    /// The rule and subject of each of its alerts.
    QStringList members;
    QString rule;
    QString subject;
    Severity severity = Severity::Warning;
    QString summary;
    /// The cause, the symptoms and the next step.
    QString detail;
};

/// The open alerts that are worth a notice. `blind` is why the source cannot be seen, if so.
std::vector<Trouble> troublesOf(const std::vector<Alert>& alerts, const QString& blind);

/// What a channel has been told of an incident, in the order that it can be told.
enum class NoticeStage { Nothing, Warning, Critical, Acknowledged, Resolved };

/// A trouble over time. It lasts while any of its alerts is open, so a backlog that outlives its cause is no new one.
struct TrackedIncident {
    QString id;
    QString source;
    QString sourceName;
    Trouble trouble;
    Instant since;
    Instant seenAt;
    std::optional<Instant> clearSince;
    /// The worst that it has been cleared to announce.
    NoticeStage announced = NoticeStage::Nothing;
    bool acknowledged = false;
    bool resolved = false;
    /// By channel.
    QMap<QString, NoticeStage> sent;

    /// What a channel should be told next; nothing if it is up to date.
    NoticeStage nextFor(const QString& channel, bool criticalOnly) const;
};

/// Incidents, acknowledgements and silences: all that notifications must remember across a restart.
struct IncidentTracker {
    static constexpr int format = 1;

    std::vector<TrackedIncident> incidents;
    /// By source.
    QMap<QString, Instant> silencedUntil;

    struct Sighting {
        QString source;
        QString sourceName;
        std::vector<Trouble> troubles;
        Instant at;
        /// Incidents last seen before this are not resolved: their alerts may not have had time to open again.
        Instant trustedFrom;
    };
    void track(const Sighting& sighting, Seconds wait);
    void acknowledge(const QString& source);

    QJsonObject toJson() const;
    static IncidentTracker fromJson(const QJsonObject& json);

private:
    TrackedIncident& incidentFor(const Trouble& trouble, const Sighting& sighting);
};

} // namespace qs
