#include "models/alerts/alertbook.h"

#include "models/alerts/causes.h"

namespace qs {

QString Alert::id() const
{
    return say("%1/%2/%3/%4", rule, finding.subject.table, finding.subject.name,
               toMilliseconds(since.time_since_epoch()).count());
}

void AlertBook::update(const History& history)
{
    const Sample& sample = history.latest();
    for (const Rule& rule : allRules()) {
        RuleInput input{history, m_rules[rule.id], m_patience};
        for (const Alert& alert : m_alerts) {
            if (alert.isOpen() && alert.rule == rule.id)
                input.open.emplace_back(alert.finding.subject, alert.finding.severity);
        }
        const bool canJudge = (sample.isConnected() && sample.discovered) || rule.id == u"connection-lost";
        apply(rule, canJudge ? rule.judge(input) : Outcome{.allUnknown = true}, sample.at);
    }
    order();
}

void AlertBook::apply(const Rule& rule, Outcome outcome, Instant now)
{
    // A rule that is switched off while it fires must let its alert close.
    std::erase_if(outcome.firing,
                  [&](const Finding& finding) { return !limitsOf(m_rules[rule.id], finding.subject).enabled; });
    for (const Finding& finding : outcome.firing)
        fire(rule, finding, now);

    std::erase_if(m_conditions, [&](Condition& condition) {
        const Subject& subject = condition.key.subject;
        const auto fires = [&](const Finding& finding) { return finding.subject == subject; };
        if (condition.key.rule != rule.id || std::any_of(outcome.firing.begin(), outcome.firing.end(), fires))
            return false;
        Alert* alert = openAlert(condition.key);
        if (!alert)
            return true;
        alert->unconfirmed = outcome.allUnknown || std::find(outcome.unknown.begin(), outcome.unknown.end(), subject) !=
                                                       outcome.unknown.end();
        if (alert->unconfirmed) {
            condition.clearSince.reset();
            return false;
        }
        const Instant clearSince = condition.clearSince.value_or(now);
        condition.clearSince = clearSince;
        if (now - clearSince >= rule.linger)
            alert->closedAt = clearSince;
        return !alert->isOpen();
    });
}

void AlertBook::fire(const Rule& rule, const Finding& finding, Instant now)
{
    const Limits limits = limitsOf(m_rules[rule.id], finding.subject);
    const AlertKey key{rule.id, finding.subject};
    auto condition =
        std::find_if(m_conditions.begin(), m_conditions.end(), [&](const auto& each) { return each.key == key; });
    if (condition == m_conditions.end())
        condition = m_conditions.insert(condition, {key, now});
    condition->clearSince.reset();

    Alert* alert = openAlert(key);
    if (!alert) {
        // Polls do not land exactly on the interval; a near miss must not cost a whole one more.
        if (now - condition->firstSeen < m_patience.fit(limits.hold) * 0.9)
            return;
        alert = &m_alerts.emplace_back(Alert{.rule = rule.id, .since = condition->firstSeen});
    }
    alert->finding = finding;
    alert->peak = std::max(alert->peak, finding.severity);
    alert->unconfirmed = false;
}

std::optional<Severity> AlertBook::severityOf(const QueueId& queue) const
{
    std::optional<Severity> worst;
    for (const Alert& alert : m_alerts) {
        // A wide alert is shown on the queues that feel it, or it would paint them all alike.
        const Finding& finding = alert.finding;
        const bool reaches = !finding.delays.empty()
                                 ? std::count(finding.delays.begin(), finding.delays.end(), queue) > 0
                             : finding.subject.table.isEmpty() ? finding.tables.contains(queue.table)
                                                               : finding.subject.reaches(queue);
        if (alert.isOpen() && reaches)
            worst = std::max(worst.value_or(Severity::Info), alert.finding.severity);
    }
    return worst;
}

bool AlertBook::backdate(const AlertKey& key, Instant since)
{
    Alert* alert = openAlert(key);
    if (alert)
        alert->since = std::min(alert->since, since);
    return alert != nullptr;
}

Alert* AlertBook::openAlert(const AlertKey& key)
{
    const auto found = std::find_if(m_alerts.begin(), m_alerts.end(), [&](const Alert& alert) {
        return alert.isOpen() && alert.rule == key.rule && alert.finding.subject == key.subject;
    });
    return found == m_alerts.end() ? nullptr : &*found;
}

void AlertBook::order()
{
    linkCauses(m_alerts);
    for (Alert& alert : m_alerts) {
        if (!alert.causes.empty())
            alert.lastCauses = alert.causes;
        else if (!alert.isOpen())
            alert.causes = alert.lastCauses;
    }
    constexpr std::ptrdiff_t closedKept = 500;
    const auto closed = std::find_if(m_alerts.begin(), m_alerts.end(), [](const Alert& a) { return !a.isOpen(); });
    std::stable_sort(closed, m_alerts.end(), [](const Alert& a, const Alert& b) { return a.closedAt > b.closedAt; });
    if (m_alerts.end() - closed > closedKept)
        m_alerts.erase(closed + closedKept, m_alerts.end());
}

} // namespace qs
