#pragma once

#include "models/alerts/checks.h"
#include "models/alerts/impact.h"
#include "models/explain/pictures.h"

#include <QHash>

namespace qs {

struct AlertKey {
    QString rule;
    Subject subject;

    bool operator==(const AlertKey&) const = default;
};

inline size_t qHash(const AlertKey& key, size_t seed = 0)
{
    return qHashMulti(seed, key.rule, key.subject);
}

struct Alert {
    QString rule;
    /// The latest; once closed, the worst.
    Finding finding;
    Severity peak = Severity::Info;
    /// When its condition was first seen.
    Instant since;
    std::optional<Instant> closedAt;
    /// Its rule cannot see its subject at present; of a closed one, that it was not seen to end.
    bool unconfirmed = false;
    /// The alerts that explain it, likeliest first.
    std::vector<AlertKey> causes;
    /// The last causes that it had. A symptom may outlast them, and gets them back when it closes.
    std::vector<AlertKey> lastCauses;
    /// Its summary when it opened. Empty in a record of an earlier release.
    QString firstSummary;
    Finding worst;
    Impact impact;
    /// The marker that came shortly before it began.
    std::optional<Marker> beganAfter;
    /// Its condition is gone, and it closes unless that comes back.
    bool isClearing = false;
    /// The watch is too young to be sure. It is not recorded or announced, and leaves no trace if it clears.
    bool isProvisional = false;
    /// When its trouble was measured to begin, if that was before it was first seen.
    std::optional<Instant> onset;
    /// Of its whole incident, for as long as it was the root of one.
    IncidentPictures pictures;

    AlertKey key() const { return {rule, finding.subject}; }
    bool isOpen() const { return !closedAt; }
    Instant began() const { return std::min(since, onset.value_or(since)); }
    /// Tells it from every other alert of its source, earlier ones too.
    QString id() const;
    /// About that marker, as a sentence; empty without one.
    QString coincidence() const;
};

/// The life cycle of one source's alerts: hold before opening, linger before closing, never close while blind.
class AlertBook
{
public:
    /// Without a `watch` of their own, the hold times follow the age of the history.
    AlertBook(RuleBook rules, HoldTimes holdTimes)
        : m_rules(std::move(rules)), m_holdTimes(holdTimes), m_soFar(holdTimes)
    {
    }

    void setRules(RuleBook rules) { m_rules = std::move(rules); }

    /// Jobs that go just after a user's own action have not vanished.
    void noteAction(Instant at) { m_actedAt = at; }
    /// How many failed jobs of each queue the user has accepted as known. Those alone raise no alert.
    void setKnownFailures(QHash<QueueId, qint64> jobs) { m_knownFailures = std::move(jobs); }
    qint64 knownFailuresOf(const QueueId& queue) const { return m_knownFailures.value(queue); }
    /// Judges the latest sample by every rule.
    void update(const History& history);
    /// Applies one rule's judgement.
    void apply(const Rule& rule, Outcome outcome, Instant now);

    /// Notes on each open root cause the marker that came just before all of its incident, if one did.
    void noteMarks(const std::vector<Marker>& marks, Instant watchedSince);

    /// Makes an open alert go on from an earlier record of it; returns whether there is one.
    bool resume(const Alert& earlier);

    /// Open alerts, each root cause before its symptoms, then closed ones, the latest first.
    const std::vector<Alert>& alerts() const { return m_alerts; }
    /// Why the latest sample cannot be called healthy, though it was read: checks that cannot be made, and weak
    /// figures.
    const std::vector<BlindSpot>& doubts() const { return m_doubts; }
    /// For how long there has been a doubt, or a first reading to wait for, at every poll.
    Seconds doubtedFor() const { return m_doubtedFor; }
    /// What else the readers and the rules could not see.
    const std::vector<BlindSpot>& blindSpots() const { return m_blindSpots; }
    /// One for each rule.
    const std::vector<CheckResult>& checks() const { return m_checks; }
    /// The worst open alert that reaches a queue. One about a table that it shares with others is only a note on it.
    std::optional<Severity> severityOf(const QueueId& queue) const;
    std::optional<WaitTarget> waitTargetOf(const QueueId& queue) const;

private:
    struct Condition {
        Instant firstSeen;
        std::optional<Instant> clearSince;
    };

    Alert* openAlert(const AlertKey& key);
    Outcome judge(const Rule& rule, const History& history, const std::shared_ptr<Explainer>& explainer) const;
    void fire(const Rule& rule, Finding finding, bool isProvisional, Instant now);
    void note(const BlindSpot& spot);
    void order();
    void index();
    void completeSymptoms();
    void keepWorstAndTotals(const History& history);
    void extendPictures(const History& history);
    /// Each open root cause with its symptoms.
    std::vector<std::span<Alert>> openIncidents();

    RuleBook m_rules;
    HoldTimes m_holdTimes;
    HoldTimes m_soFar;
    /// By rule.
    QHash<QString, QHash<Subject, Condition>> m_conditions;
    /// Where each open alert stands.
    QHash<AlertKey, size_t> m_places;
    /// The worst open alert on each queue, and on each whole table.
    QHash<QueueId, Severity> m_queueSeverity;
    QHash<QString, Severity> m_tableSeverity;
    QHash<QString, int> m_queuesInTable;
    std::vector<Alert> m_alerts;
    std::vector<CheckResult> m_checks;
    std::vector<BlindSpot> m_doubts;
    std::vector<BlindSpot> m_blindSpots;
    Instant m_actedAt;
    QHash<QueueId, qint64> m_knownFailures;
    std::optional<Instant> m_doubtedSince;
    Seconds m_doubtedFor{};
};

} // namespace qs
