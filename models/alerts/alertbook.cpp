#include "models/alerts/alertbook.h"

#include "models/alerts/causes.h"
#include "models/alerts/doubts.h"
#include "models/alerts/knownfailures.h"
#include "models/alerts/registry.h"
#include "models/alerts/stories.h"

#include <QHash>
#include <QSet>

namespace qs {

QString Alert::id() const
{
    return say("%1/%2/%3/%4", rule, finding.subject.table, finding.subject.name,
               toMilliseconds(since.time_since_epoch()).count());
}

QString Alert::coincidence() const
{
    if (!beganAfter)
        return {};
    return say(R"(It began %1 after the marker "%2".)", formatDuration(std::max<Seconds>(began() - beganAfter->at, 0s)),
               beganAfter->label);
}

Outcome AlertBook::judge(const Rule& rule, const History& history, const std::shared_ptr<Explainer>& explainer) const
{
    const RuleSettings settings = m_rules[rule.id];
    RuleInput soFar{history, settings, m_soFar, {}, explainer, m_actedAt};
    RuleInput inFull{history, settings, m_holdTimes, {}, explainer, m_actedAt};
    for (const Alert& alert : m_alerts) {
        if (!alert.isOpen() || alert.rule != rule.id)
            continue;
        soFar.open[alert.finding.subject] = alert.finding.severity;
        if (!alert.isProvisional)
            inFull.open[alert.finding.subject] = alert.finding.severity;
    }
    Outcome outcome = judgeWithinScope(rule, soFar);
    std::erase_if(outcome.firing, [&](const Finding& finding) {
        const auto& id = finding.subject.queue;
        const QueueStats* queue = finding.failedJobs > 0 && id ? history.latest().queue(*id) : nullptr;
        return queue && failuresOf(*queue).isKnown() &&
               knownFailuresOf(*id) >= std::max<qint64>(failuresOf(*queue).value(), 1);
    });
    for (const Finding& finding : outcome.firing) {
        if (m_soFar.watch != m_holdTimes.watch && !inFull.isOpen(finding.subject))
            outcome.provisional << finding.subject;
    }
    if (!outcome.provisional.isEmpty()) {
        for (const Finding& finding : judgeWithinScope(rule, inFull).firing)
            outcome.provisional.remove(finding.subject);
    }
    for (Finding& finding : outcome.firing) {
        addExplanation(rule.id, finding, history.latest(), *explainer);
        const QueueStats* queue = finding.subject.queue ? history.latest().queue(*finding.subject.queue) : nullptr;
        if (queue && finding.size == 0 && isAboutWaiting(rule.id))
            finding.size = static_cast<double>(queue->ready.ifKnown().value_or(0));
    }
    return outcome;
}

void AlertBook::update(const History& history)
{
    const Sample& sample = history.latest();
    // By then, no hold time is shortened.
    constexpr Seconds settledAfter = 15min;
    const Seconds watched = sample.at - history.startedAt();
    m_soFar.watch = m_holdTimes.watch || watched > settledAfter ? m_holdTimes.watch : watched;
    m_doubts.clear();
    m_blindSpots.clear();
    m_checks.clear();
    std::vector<BlindSpot> unseen;
    const auto explainer = std::make_shared<Explainer>(history);
    for (const Rule& rule : allRules()) {
        Outcome outcome{.allUnknown = true, .whyUnknown = "the rule failed"};
        try {
            outcome = judge(rule, history, explainer);
        } catch (const std::exception& error) {
            // One rule that stumbles over what a server sent must not end the watch.
            m_doubts.push_back({say("what the rule %1 checks", rule.id),
                                "the rule failed: " + oneLine(QString::fromUtf8(error.what()))});
        }
        if (m_rules[rule.id].limits.enabled)
            unseen.insert(unseen.end(), outcome.blindSpots.begin(), outcome.blindSpots.end());
        for (Finding& finding : outcome.firing) {
            if (const auto& queue = finding.subject.queue; queue && sample.labels.contains(*queue))
                finding.summary += say(" (%1)", sample.labelOf(*queue));
        }
        apply(rule, std::move(outcome), sample.at);
    }
    unseen.insert(unseen.end(), sample.blindSpots.begin(), sample.blindSpots.end());
    for (const BlindSpot& spot : unseen)
        note(spot);
    m_queuesInTable.clear();
    for (const QueueStats& queue : sample.queues) {
        ++m_queuesInTable[queue.id.table];
        if (const auto doubt = doubtAbout(queue, {sample.at, m_holdTimes.interval}))
            m_doubts.push_back(*doubt);
    }
    if (m_doubts.empty() && !awaitsFirstReading(sample))
        m_doubtedSince.reset();
    else // The clock may have been set back.
        m_doubtedSince = std::min(m_doubtedSince.value_or(sample.at), sample.at);
    m_doubtedFor = sample.at - m_doubtedSince.value_or(sample.at);
    order();
    keepWorstAndTotals(history);
    extendPictures(history);
}

void AlertBook::note(const BlindSpot& spot)
{
    const auto check = std::ranges::find(m_checks, spot.prevents, &CheckResult::rule);
    if (check == m_checks.end() || !m_rules[check->rule].limits.enabled)
        return m_blindSpots.push_back(spot);
    m_doubts.push_back(spot);
    if (check->state < CheckResult::Unknown) {
        check->state = CheckResult::Unknown;
        check->why = say("Cannot see %1: %2.", spot.what, spot.why);
    }
}

/// By the figures where they show it, or else by the job that has waited longest.
static Instant onsetOf(const Alert& alert, const QueueStats& queue)
{
    if (const auto measured = alert.finding.explanation.onset)
        return *measured;
    const bool waits = isAboutWaiting(alert.rule) && queue.oldestReady.isKnown();
    return waits ? queue.oldestReady.readAt() - queue.oldestReady.value() : alert.since;
}

void AlertBook::keepWorstAndTotals(const History& history)
{
    for (Alert& alert : m_alerts) {
        if (!alert.isOpen())
            break;
        const Finding& finding = alert.finding;
        if (std::pair(finding.severity, finding.size) >= std::pair(alert.worst.severity, alert.worst.size))
            alert.worst = finding;
        const auto& id = finding.subject.queue;
        const QueueStats* queue = id ? history.latest().queue(*id) : nullptr;
        if (!queue || !finding.matters())
            continue;
        if (!alert.onset)
            alert.onset = onsetOf(alert, *queue);
        const auto target = waitTargetOf(queue->id);
        alert.impact.lateAfter = target ? target->within : Seconds(m_rules["backlog-age"].forQueue(queue->id).warning);
        alert.impact.observe(history, *queue);
        alert.impact.failedJobs = std::max(alert.impact.failedJobs, finding.failedJobs);
    }
}

std::vector<std::span<Alert>> AlertBook::openIncidents()
{
    std::vector<std::span<Alert>> incidents;
    for (auto root = m_alerts.begin(); root != m_alerts.end() && root->isOpen();) {
        const auto end = std::find_if(root + 1, m_alerts.end(),
                                      [](const Alert& alert) { return !alert.isOpen() || alert.causes.empty(); });
        incidents.emplace_back(std::exchange(root, end), end);
    }
    return incidents;
}

void AlertBook::extendPictures(const History& history)
{
    constexpr size_t mostPictured = 10;
    constexpr size_t mostQueues = 30;
    size_t pictured = 0;
    for (const std::span<Alert> incident : openIncidents()) {
        std::vector<QueueId> queues;
        const auto add = [&](const QueueId& queue) {
            if (queues.size() < mostQueues && std::ranges::find(queues, queue) == queues.end())
                queues.push_back(queue);
        };
        for (const Alert& alert : incident) {
            if (alert.finding.subject.queue && alert.finding.matters())
                add(*alert.finding.subject.queue);
            std::ranges::for_each(alert.finding.delays, add);
        }
        if (queues.empty())
            continue;
        if (++pictured > mostPictured)
            break;
        IncidentPictures& pictures = incident.front().pictures;
        if (!pictures.isBegun())
            pictures.begin(history, std::ranges::min_element(incident, {}, &Alert::began)->began(),
                           m_holdTimes.interval);
        // One that has left it stays in the picture, which would otherwise show a sudden fall.
        const auto isOwn = [&](const AlertKey& key) { return std::ranges::count(incident, key, &Alert::key) > 0; };
        for (const Alert& alert : m_alerts) {
            if (queues.size() < mostQueues && alert.closedAt > incident.front().since && alert.finding.subject.queue &&
                std::ranges::any_of(alert.causes, isOwn))
                add(*alert.finding.subject.queue);
        }
        // A queue that joins brings the backlog that it had already, which would look like a sudden rise.
        const Instant now = history.latest().at;
        if (std::ranges::any_of(incident, [&](const Alert& alert) { return now - alert.since < 1min; }) &&
            pictures.backlog.from >= std::max(history.startedAt(), now - KindLog::span))
            pictures.backlog = {pictures.backlog.from, pictures.backlog.step};
        pictures.extend(history, queues);
    }
}

void AlertBook::noteMarks(const std::vector<Marker>& marks, Instant watchedSince)
{
    constexpr Seconds shortlyBefore = 15min;
    // A trouble that shows this soon may have been there before the watch.
    constexpr Seconds settledAfter = 2min;
    for (const std::span<Alert> incident : openIncidents()) {
        Alert& root = incident.front();
        const Instant began = std::ranges::min_element(incident, {}, &Alert::began)->began();
        // What an earlier watch noted stays, and passes to a cause that is found later.
        std::optional<Marker> earlier;
        for (Alert& alert : incident) {
            const auto noted = std::exchange(alert.beganAfter, std::nullopt);
            if (noted && noted->at < watchedSince && noted->at <= began)
                earlier = noted;
        }
        root.beganAfter = earlier;
        for (auto mark = std::ranges::upper_bound(marks, began - shortlyBefore, {}, &Marker::at);
             mark != marks.end() && mark->at <= began; ++mark) {
            const bool wasCalm = mark->at >= watchedSince || began - watchedSince > settledAfter;
            if (mark->alert.isEmpty() && root.finding.matters() && wasCalm)
                root.beganAfter = *mark;
        }
        // The time from the marker is that of the whole incident.
        if (root.beganAfter)
            root.onset = began;
    }
}

std::optional<WaitTarget> AlertBook::waitTargetOf(const QueueId& queue) const
{
    return m_rules.value("wait-target").forQueue(queue).target;
}

void AlertBook::apply(const Rule& rule, Outcome outcome, Instant now)
{
    // A rule that is switched off while it fires must let its alert close.
    std::erase_if(outcome.firing,
                  [&](const Finding& finding) { return !limitsOf(m_rules[rule.id], finding.subject).enabled; });
    m_checks.push_back(checkOf(rule, outcome, m_rules[rule.id].limits.enabled));
    QSet<Subject> firing;
    for (Finding& finding : outcome.firing) {
        firing << finding.subject;
        const bool isProvisional = outcome.provisional.contains(finding.subject);
        fire(rule, std::move(finding), isProvisional, now);
    }
    const QSet<Subject> unknown(outcome.unknown.begin(), outcome.unknown.end());

    m_conditions[rule.id].removeIf([&](QHash<Subject, Condition>::iterator entry) {
        const Subject& subject = entry.key();
        Condition& condition = entry.value();
        if (firing.contains(subject))
            return false;
        Alert* alert = openAlert({rule.id, subject});
        if (!alert)
            return true;
        alert->unconfirmed = outcome.allUnknown || unknown.contains(subject);
        if (alert->unconfirmed) {
            condition.clearSince.reset();
            return false;
        }
        const Instant clearSince = std::min(condition.clearSince.value_or(now), now);
        condition.clearSince = clearSince;
        alert->isClearing = true;
        if (alert->isProvisional || now - clearSince >= rule.linger) {
            alert->closedAt = clearSince;
            alert->finding = alert->worst;
        }
        return !alert->isOpen();
    });
}

void AlertBook::fire(const Rule& rule, Finding finding, bool isProvisional, Instant now)
{
    const Limits limits = limitsOf(m_rules[rule.id], finding.subject);
    const AlertKey key{rule.id, finding.subject};
    auto& conditions = m_conditions[rule.id];
    auto condition = conditions.find(finding.subject);
    // The clock may have been set back.
    if (condition == conditions.end() || condition->firstSeen > now)
        condition = conditions.insert(finding.subject, {now});
    condition->clearSince.reset();

    Alert* alert = openAlert(key);
    // Polls do not land exactly on the interval; a near miss must not cost a whole one more.
    const auto hasLasted = [&](const HoldTimes& times) {
        return now - condition->firstSeen >= times.hold(limits.hold) * 0.9;
    };
    if (!alert) {
        if (!hasLasted(m_soFar))
            return;
        m_places[key] = m_alerts.size();
        alert = &m_alerts.emplace_back(Alert{.rule = rule.id,
                                             .since = condition->firstSeen,
                                             .firstSummary = finding.summary,
                                             .worst = finding,
                                             .isProvisional = true});
    }
    alert->isProvisional = alert->isProvisional && (isProvisional || !hasLasted(m_holdTimes));
    alert->peak = std::max(alert->peak, finding.severity);
    alert->finding = std::move(finding);
    alert->unconfirmed = alert->isClearing = false;
}

std::optional<Severity> AlertBook::severityOf(const QueueId& queue) const
{
    std::optional<Severity> worst;
    if (m_queueSeverity.contains(queue))
        worst = m_queueSeverity[queue];
    if (m_tableSeverity.contains(queue.table))
        worst = std::max(worst.value_or(Severity::Info),
                         m_queuesInTable.value(queue.table) > 1 ? Severity::Info : m_tableSeverity[queue.table]);
    return worst;
}

bool AlertBook::resume(const Alert& earlier)
{
    Alert* alert = openAlert(earlier.key());
    if (!alert)
        return false;
    alert->since = std::min(alert->since, earlier.since);
    alert->onset = earlier.began();
    alert->peak = std::max(alert->peak, earlier.peak);
    alert->beganAfter = earlier.beganAfter;
    if (!earlier.firstSummary.isEmpty())
        alert->firstSummary = earlier.firstSummary;
    if (std::pair(earlier.worst.severity, earlier.worst.size) > std::pair(alert->worst.severity, alert->worst.size))
        alert->worst = earlier.worst;
    const auto countedAt = alert->impact.countedAt;
    alert->impact.cover(earlier.impact);
    alert->impact.countedAt = countedAt;
    if (earlier.pictures.isBegun())
        alert->pictures = earlier.pictures;
    return true;
}

Alert* AlertBook::openAlert(const AlertKey& key)
{
    const auto found = m_places.constFind(key);
    return found != m_places.constEnd() && m_alerts[*found].isOpen() ? &m_alerts[*found] : nullptr;
}

void AlertBook::order()
{
    std::erase_if(m_alerts, [](const Alert& alert) { return alert.isProvisional && !alert.isOpen(); });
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
    index();
    completeSymptoms();
}

void AlertBook::completeSymptoms()
{
    // Each root cause stands just before its symptoms.
    Alert* root = nullptr;
    for (Alert& alert : m_alerts) {
        Finding& finding = alert.finding;
        root = alert.causes.empty() ? &alert : root;
        // What explains a certain alert is announced with it.
        if (root && alert.isOpen() && !alert.isProvisional)
            root->isProvisional = false;
        // One that has not fired in this poll keeps the words that it has.
        if (!alert.isOpen() || alert.unconfirmed || alert.isClearing)
            continue;
        if (alert.causes.empty() && (alert.lastCauses.empty() || !finding.explanation.lead.isEmpty()))
            tellMeasuredCause(alert.rule, finding);
        else if (root && finding.lacksCause && !alert.causes.empty())
            finding.nextStep = root->finding.nextStep;
    }
}

void AlertBook::index()
{
    m_places.clear();
    m_queueSeverity.clear();
    m_tableSeverity.clear();
    for (size_t place = 0; place < m_alerts.size() && m_alerts[place].isOpen(); ++place) {
        m_places[m_alerts[place].key()] = place;
        const Finding& finding = m_alerts[place].finding;
        const auto raise = [&](Severity& worst) { worst = std::max(worst, finding.severity); };
        // A wide alert is shown on the queues that feel it, or it would paint them all alike.
        for (const QueueId& queue : finding.delays)
            raise(m_queueSeverity[queue]);
        if (!finding.delays.empty())
            continue;
        if (finding.subject.queue) {
            raise(m_queueSeverity[*finding.subject.queue]);
        } else {
            for (const QString& table :
                 finding.subject.table.isEmpty() ? finding.tables : QStringList{finding.subject.table})
                raise(m_tableSeverity[table]);
        }
    }
}

} // namespace qs
