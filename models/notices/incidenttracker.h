#pragma once

#include "models/alerts/alertbook.h"
#include "models/notices/oncall.h"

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
    /// Of the root cause. The queue is "SCHEMA.NAME", and empty if it is about none.
    QString table;
    QString queue;
    QString alertId;
    /// Of all its alerts, in the same form.
    QStringList queues;
    /// Its root names a cause, and not only a symptom.
    bool hasCause = false;
    /// When it was measured to begin.
    std::optional<Instant> onset;
};

/// The open alerts that are worth a notice. `blind` is why the source cannot be seen, if so.
std::vector<Trouble> troublesOf(const std::vector<Alert>& alerts, const QString& blind,
                                const std::vector<QueueId>& queues = {});

/// What a channel has been told of an incident, in the order that it can be told.
enum class NoticeStage { Nothing, Warning, Critical, Acknowledged, Resolved };

/// A trouble over time. It lasts while any of its alerts is open, so a backlog that outlives its cause is no new one.
struct TrackedIncident {
    /// After its end: its resolve has this long to be delivered, and its links work.
    static constexpr Seconds keptFor = 24h;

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
    /// By channel. Each channel that was there for it while it was open has an entry.
    QMap<QString, NoticeStage> sent;
    /// The channels that were told of a warning, and then that it had turned critical.
    QStringList escalatedOn;
    QString acknowledgedBy;
    /// The channels that were told of a symptom, and have yet to hear the cause that was found later.
    QStringList owedCause;
    /// What recognises the key of each link that was sent. No key can be made from it.
    QStringList keyDigests;

    /// What a channel should be told next; nothing if it is up to date.
    NoticeStage nextFor(const QString& channel, bool criticalOnly) const;
    /// The cause may have been found while that notice was on its way.
    void noteSent(const QString& channel, NoticeStage what, bool toldCause);
};

/// Incidents, acknowledgements and silences: all that notifications must remember across a restart.
struct IncidentTracker {
    static constexpr int format = 1;

    std::vector<TrackedIncident> incidents;
    /// By source.
    QMap<QString, std::vector<Silence>> silences;

    struct Sighting {
        QString source;
        QString sourceName;
        std::vector<Trouble> troubles;
        Instant at;
        /// Incidents last seen before this are not resolved: their alerts may not have had time to open again.
        Instant trustedFrom;
    };
    void track(const Sighting& sighting, Seconds wait);
    /// All the open incidents of the source, or with an id only that one.
    void acknowledge(const QString& source, const QString& by = {}, const QString& id = {});
    /// Replaces the one for the same queue and rule. One that has run out only removes that.
    void silence(const QString& source, const Silence& silence);
    OnCallState stateOf(const QString& source, Instant now) const;

    QJsonObject toJson() const;
    static IncidentTracker fromJson(const QJsonObject& json);

private:
    bool isSilenced(const Trouble& trouble, const Sighting& sighting) const;
    TrackedIncident& incidentFor(const Trouble& trouble, const Sighting& sighting);
};

} // namespace qs
