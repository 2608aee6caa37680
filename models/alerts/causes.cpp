#include "models/alerts/causes.h"

#include <QHash>

#include <map>
#include <span>

namespace qs {

namespace {

struct KnownCause {
    QString cause;
    /// Rules that it explains wherever the two meet.
    QStringList always;
    /// Rules that it explains only on the queues that it is shown to delay.
    QStringList whereItDelays;
};

const QStringList backlog{"backlog-age", "backlog-growing", "jobs-expiring", "wait-target"};
const QStringList slow = backlog + QStringList{"under-capacity", "jobs-passed-over"};
const QStringList stall = slow + QStringList{"consumer-stalled"};

/// Likeliest first. A rule explains only rules that stand below it, so there is no cycle.
const std::vector<KnownCause>& knownCauses()
{
    static const std::vector<KnownCause> table{
        {"connection-lost"},
        {"standby-behind"},
        {"clock-offset"},
        {"notify-queue", {"jobs-hurt"}, stall},
        {"notify-lock", {"connections-exhausted", "jobs-hurt"}, stall},
        {"sequence-exhausted", {"jobs-hurt"}, {"arrivals-stopped"}},
        {"lock-blocked", stall + QStringList{"consumer-lost", "stuck-jobs", "connections-exhausted", "jobs-hurt"}},
        {"upgrade-pending", {}, stall},
        {"schedule-overdue", {"pruning-stopped"}, stall + QStringList{"arrivals-stopped"}},
        {"job-unclaimable", {}, stall},
        {"job-crash-loop", {"retry-storm", "jobs-hurt"}},
        {"connections-exhausted", {"consumer-stalled"}},
        {"stuck-jobs", {"consumer-stalled"}, {"head-of-line"}},
        {"head-of-line", slow + QStringList{"partition-backlog"}},
        {"jobs-blocked", {}, stall},
        {"retry-storm", {"jobs-hurt"}, stall},
        {"consumer-lost", backlog + QStringList{"under-capacity"}},
        {"consumer-stalled", backlog + QStringList{"partition-backlog"}},
        {"horizon-held", {"dead-tuples", "vacuum-behind", "table-growing"}, backlog},
        {"undo-history", {}, backlog},
        {"vacuum-behind", {"dead-tuples", "table-growing"}, backlog},
        {"pruning-stopped", {"table-growing"}, backlog},
        {"stale-statistics", {}, backlog},
        {"upgrade-stuck", {"fetch-index", "invalid-index"}},
        {"fetch-index", {}, backlog},
        {"index-bloat", {}, backlog},
        {"generic-plan", {"history-scan"}},
        {"history-scan", {}, backlog},
        {"subxact-overflow", {}, backlog},
        {"partition-backlog", backlog},
        {"jobs-passed-over", backlog},
        {"under-capacity", backlog},
        {"failure-spike", {"jobs-hurt"}},
        {"checkpoint-blocked"},
    };
    return table;
}

/// Vacuum is useless under a held horizon, and a concurrent build would wait for its holder.
void releaseHorizonFirst(std::span<Alert> open)
{
    const auto held =
        std::find_if(open.begin(), open.end(), [](const Alert& alert) { return alert.rule == u"horizon-held"; });
    for (Alert& alert : open) {
        Finding& finding = alert.finding;
        if (held != open.end() && !finding.actions.isEmpty() && held->finding.tables.contains(finding.subject.table)) {
            finding.actions = held->finding.actions + finding.actions;
            finding.actions.removeDuplicates();
        }
    }
}

bool meet(const Finding& a, const Finding& b)
{

    const auto tablesOf = [](const Finding& each) {
        return each.subject.table.isEmpty() ? each.tables : QStringList{each.subject.table};
    };
    const QStringList first = tablesOf(a);
    const QStringList second = tablesOf(b);
    return first.isEmpty() || second.isEmpty() ||
           std::any_of(first.begin(), first.end(), [&](const QString& table) { return second.contains(table); });
}

QString culpritOf(const Alert& alert)
{
    const Explanation& measured = alert.finding.explanation;
    if (alert.finding.severity == Severity::Info)
        return {};
    return measured.culprit.isEmpty() && !measured.lead.isEmpty() ? "workers of " + alert.finding.subject.table
                                                                  : measured.culprit;
}

} // namespace

int causeRank(const QString& rule)
{
    static const QHash<QString, int> ranks = [] {
        QHash<QString, int> found;
        for (const KnownCause& known : knownCauses())
            found.insert(known.cause, static_cast<int>(found.size()));
        return found;
    }();
    return ranks.value(rule, static_cast<int>(ranks.size()) + (rule == u"jobs-hurt" ? 1 : 0));
}

bool isAboutWaiting(const QString& rule)
{
    return stall.contains(rule);
}

bool isAboutFailures(const QString& rule)
{
    return rule == u"failure-spike" || rule == u"retry-storm";
}

bool explains(const Alert& cause, const Alert& symptom)
{
    const auto& queue = cause.finding.subject.queue;
    if (queue && symptom.finding.subject.queue && queue != symptom.finding.subject.queue)
        return false;
    // Jobs that are meant to wait, as in a paused queue, do not wait because of their table or the server.
    if (!queue && isAboutWaiting(symptom.rule) && !symptom.finding.matters())
        return false;
    // What stops a table's workers and its producers at once is one thing.
    if (symptom.rule == u"jobs-hurt" && !symptom.finding.subject.queue && isAboutWaiting(cause.rule))
        return meet(cause.finding, symptom.finding) && !cause.finding.explanation.culprit.isEmpty();
    const auto rank = static_cast<size_t>(causeRank(cause.rule));
    if (rank >= knownCauses().size() || (!cause.finding.matters() && symptom.finding.severity > Severity::Info))
        return false;
    const KnownCause& known = knownCauses()[rank];
    if (known.always.contains(symptom.rule))
        return meet(cause.finding, symptom.finding);
    const auto& delayed = cause.finding.delays;
    return known.whereItDelays.contains(symptom.rule) &&
           std::find(delayed.begin(), delayed.end(), symptom.finding.subject.queue) != delayed.end();
}

void linkCauses(std::vector<Alert>& alerts)
{
    const auto openEnd =
        std::stable_partition(alerts.begin(), alerts.end(), [](const Alert& alert) { return alert.isOpen(); });
    std::stable_sort(alerts.begin(), openEnd, [](auto& a, auto& b) { return causeRank(a.rule) < causeRank(b.rule); });
    const auto count = static_cast<size_t>(openEnd - alerts.begin());

    releaseHorizonFirst({alerts.begin(), openEnd});

    // Causes come first by now, so each alert's root is known before its symptoms ask for it.
    std::vector<size_t> rootOf(count);
    std::vector<Severity> worstUnder(count);
    std::vector<size_t> order(count);
    // With a thousand queues in trouble, only an alert on the same queue, or on none, is worth trying as a cause.
    QHash<QueueId, std::vector<size_t>> earlier;
    std::map<QString, size_t> firstWithCulprit;
    for (size_t i = 0; i < count; ++i) {
        alerts[i].causes.clear();
        rootOf[i] = order[i] = i;
        const auto& queue = alerts[i].finding.subject.queue;
        std::vector<size_t> candidates =
            queue ? earlier.value(*queue) : std::vector(order.begin(), order.begin() + static_cast<std::ptrdiff_t>(i));
        if (queue) {
            const std::vector<size_t>& wide = earlier[{}];
            candidates.insert(candidates.end(), wide.begin(), wide.end());
            std::sort(candidates.begin(), candidates.end());
        }
        earlier[queue.value_or(QueueId())].push_back(i);
        for (const size_t cause : candidates) {
            if (!explains(alerts[cause], alerts[i]))
                continue;
            if (alerts[i].causes.empty())
                rootOf[i] = rootOf[cause];
            alerts[i].causes.push_back(alerts[cause].key());
        }
        // Those that no rule explains are one incident if the same culprit was measured for them.
        if (const QString culprit = culpritOf(alerts[i]); alerts[i].causes.empty() && !culprit.isEmpty()) {
            rootOf[i] = firstWithCulprit.try_emplace(culprit, i).first->second;
            if (rootOf[i] != i)
                alerts[i].causes.push_back(alerts[rootOf[i]].key());
        }
        worstUnder[rootOf[i]] = std::max(worstUnder[rootOf[i]], alerts[i].finding.severity);
    }
    std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) {
        const auto weight = [&](size_t i) {
            return std::tuple(!alerts[rootOf[i]].unconfirmed, worstUnder[rootOf[i]], count - rootOf[i]);
        };
        return weight(a) > weight(b);
    });
    std::vector<Alert> ordered;
    ordered.reserve(count);
    for (const size_t i : order)
        ordered.push_back(std::move(alerts[i]));
    std::move(ordered.begin(), ordered.end(), alerts.begin());
}

} // namespace qs
