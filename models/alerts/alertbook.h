#pragma once

#include "models/rules/rule.h"

namespace qs {

struct AlertKey {
    QString rule;
    Subject subject;

    bool operator==(const AlertKey&) const = default;
};

struct Alert {
    QString rule;
    /// The latest; once closed, the last.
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

    AlertKey key() const { return {rule, finding.subject}; }
    bool isOpen() const { return !closedAt; }
    /// Tells it from every other alert of its source, earlier ones too.
    QString id() const;
};

/// The life cycle of one source's alerts: hold before opening, linger before closing, never close while blind.
class AlertBook
{
public:
    AlertBook(RuleBook rules, Patience patience) : m_rules(std::move(rules)), m_patience(patience) {}

    void setRules(RuleBook rules) { m_rules = std::move(rules); }

    /// Judges the latest sample by every rule.
    void update(const History& history);
    /// Applies one rule's judgement.
    void apply(const Rule& rule, Outcome outcome, Instant now);

    /// Gives an open alert an earlier start; returns whether there is one.
    bool backdate(const AlertKey& key, Instant since);

    /// Open alerts, each root cause before its symptoms, then closed ones, the latest first.
    const std::vector<Alert>& alerts() const { return m_alerts; }
    /// The worst open alert that reaches a queue.
    std::optional<Severity> severityOf(const QueueId& queue) const;

private:
    struct Condition {
        AlertKey key;
        Instant firstSeen;
        std::optional<Instant> clearSince;
    };

    Alert* openAlert(const AlertKey& key);
    void fire(const Rule& rule, const Finding& finding, Instant now);
    void order();

    RuleBook m_rules;
    Patience m_patience;
    std::vector<Condition> m_conditions;
    std::vector<Alert> m_alerts;
};

} // namespace qs
