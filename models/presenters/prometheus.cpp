#include "models/presenters/prometheus.h"

#include "models/presenters/checkreport.h"
#include "models/presenters/gauges.h"
#include "models/rules/capacity.h"

#include <cmath>
#include <map>

namespace qs {

namespace {

using Labels = QList<std::pair<QString, QString>>;

/// Collects samples, since those of one metric must stand together.
class Exposition
{
public:
    void add(const QString& name, const QString& help, const Labels& labels, double value)
    {
        QStringList pairs;
        for (auto [key, text] : labels)
            pairs << say("%1=\"%2\"", key, text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"));
        Family& family = m_families["queuescope_" + name];
        family.help = help;
        family.samples[pairs.join(',')] = value;
    }

    template <typename T>
    void add(const QString& name, const QString& help, const Labels& labels, const Reading<T>& reading)
    {
        if (reading.isKnown())
            add(name, help, labels, Fact({}, reading).json.toDouble());
    }

    QString text() const
    {
        QString all;
        for (const auto& [name, family] : m_families) {
            all += say("# HELP %1 %2\n# TYPE %1 gauge\n", name, family.help);
            for (const auto& [labels, value] : family.samples)
                all += say("%1%2 %3\n", name, labels.isEmpty() ? labels : '{' + labels + '}',
                           QString::number(value, 'g', 15));
        }
        return all;
    }

private:
    struct Family {
        QString help;
        std::map<QString, double> samples;
    };
    std::map<QString, Family> m_families;
};

/// A lower bound would pass for the figure, so it stands under a name of its own.
template <typename T>
void exposeFigure(Exposition& out, const QString& name, const QString& help, const Labels& labels,
                  const Reading<T>& reading)
{
    if (reading.isLowerBound())
        out.add(name + "_at_least", say("A lower bound, where queuescope_%1 is not known.", name), labels, reading);
    else
        out.add(name, help, labels, reading);
}

void exposeQueue(Exposition& out, const QueueStats& queue, const TableStats* table, Instant now, Labels labels)
{
    labels += Labels{{"system", queue.id.system}, {"table", queue.id.table}, {"queue", queue.id.name}};
    const auto addQuality = [&](const QString& figure, const auto& reading) {
        if (!reading.isKnown())
            return;
        out.add("queue_figure_age_seconds", "Time since a figure was read, with how far it can be trusted.",
                labels + Labels{{"figure", figure}, {"quality", qualityName(reading.quality())}},
                std::round((now - reading.readAt()).count() * 1000) / 1000);
    };
    for (const auto& row : queueFigures) {
        if (!row.metric)
            continue;
        row.read(queue, [&](const auto& reading) {
            const Labels own = row.isState ? labels + Labels{{"state", row.id}} : labels;
            exposeFigure(out, row.metric, row.help, own, reading);
            if (!row.isState)
                return;
            if (const auto margin = reading.margin())
                out.add("queue_jobs_margin", "How far an estimate of jobs can be from the truth.", own,
                        std::ceil(*margin));
            addQuality(row.id, reading);
        });
    }
    addQuality("oldest_ready", queue.oldestReady);
    out.add("queue_paused", "Whether the queue is paused.", labels, queue.paused ? 1 : 0);

    const auto addRate = [&](const QString& name, const QString& help, const Rate& own, const Rate& ofTable) {
        exposeFigure(out, name, help, labels + Labels{{"scope", "queue"}}, own);
        if (!own.isKnown() || own.isLowerBound())
            exposeFigure(out, name, help, labels + Labels{{"scope", "table"}}, ofTable);
    };
    addRate("queue_jobs_in_per_second", "Estimated arrivals, of the queue or of its whole table.", queue.jobsIn,
            table ? table->jobsIn : Rate());
    addRate("queue_jobs_out_per_second", "Estimated jobs taken, of the queue or of its whole table.", queue.jobsOut,
            table ? table->jobsOut : Rate());
}

void exposeCapacities(Exposition& out, const SourceView& monitor, const Labels& source)
{
    const std::vector<Capacity> capacities = capacitiesOf(monitor.history(), monitor.interval());
    for (size_t i = 0; i < capacities.size(); ++i) {
        const QueueId& id = monitor.latest().queues[i].id;
        const Labels labels = source + Labels{{"system", id.system}, {"table", id.table}, {"queue", id.name}};
        out.add("queue_busy_slots", "The mean number of running jobs.", labels, capacities[i].busySlots);
        out.add("queue_slots", "Jobs that its workers can run at a time.", labels, capacities[i].slotCount);
        exposeFigure(out, "queue_slots_needed", "Slots that would keep up with its arrivals.", labels,
                     capacities[i].slotsNeeded);
    }
}

void exposePercentiles(Exposition& out, const QString& prefix, const JobTimes& times, const Labels& labels)
{
    for (const auto& [name, share] : reportedPercentiles) {
        const Labels own = labels + Labels{{"percentile", name}};
        if (const auto wait = times.wait.percentile(share))
            out.add(prefix + "_wait_seconds", "From due to started, of the jobs that started in the last 5 min.", own,
                    wait->count());
        if (const auto run = times.run.percentile(share))
            out.add(prefix + "_run_seconds", "From started to ended, of the jobs that ended in the last 5 min.", own,
                    run->count());
    }
}

void exposeTimes(Exposition& out, const QueueStats& queue, const SourceView& monitor, Labels labels)
{
    constexpr qsizetype mostKinds = 50;
    labels += Labels{{"system", queue.id.system}, {"table", queue.id.table}, {"queue", queue.id.name}};
    const bool isFresh = monitor.now() - queue.times.readAt() < QueueTimes::shelfLife;
    const QueueTimes times = isFresh ? queue.times.valueOr({}) : QueueTimes();
    exposePercentiles(out, "queue", times.all, labels);
    for (const QString& kind : times.byKind.keys().mid(0, mostKinds))
        exposePercentiles(out, "kind", times.byKind[kind], labels + Labels{{"kind", kind}});
    if (const auto target = monitor.waitTargetOf(queue.id)) {
        out.add("queue_wait_target_seconds", "The time within which jobs should start.", labels,
                target->within.count());
        out.add("queue_wait_target_ratio", "The share of jobs that should.", labels, target->share);
        if (const auto met = times.all.wait.shareWithin(target->within))
            out.add("queue_wait_met_ratio", "The share of jobs that did, in the last 5 min.", labels, *met);
    }
}

void exposeGauge(Exposition& out, const Gauge& gauge, Labels labels)
{
    if (!gauge.used.isKnown())
        return;
    // Which table is the oldest changes all the time, and would start a new series each time.
    const bool isAge = gauge.kind == GaugeKind::TransactionIds || gauge.kind == GaugeKind::Multixacts;
    labels += Labels{{"kind", gaugeKindName(gauge.kind)}, {"name", isAge ? QString() : gauge.name}};
    exposeFigure(out, "limit_used", "Ids or bytes used of something that can run out.", labels, gauge.used);
    out.add("limit_used_per_second", "How fast that grows.", labels, gauge.growth.perSecond);
    if (gauge.limit)
        out.add("limit_size", "Where it runs out.", labels, plainNumber(*gauge.limit));
    if (const auto left = gauge.timeLeft())
        out.add("limit_left_seconds", "Time until it runs out, at its present rate.", labels,
                std::round(left->count()));
}

void exposeLimits(Exposition& out, const Sample& sample, const Labels& source)
{
    for (const Gauge& gauge : gaugesOf(sample))
        exposeGauge(out, gauge, source);
    const ServerHealth& health = sample.health();
    if (health.notifyLock.isKnown())
        out.add("notify_lock_waiters", "Sessions that wait to commit behind the lock that NOTIFY takes.", source,
                static_cast<double>(health.notifyLock->waiters.size()));
    if (health.replay.isKnown())
        exposeFigure(out, "standby_lag_seconds", "How far this standby is behind its primary.", source,
                     health.replay->lag);
}

void exposeSource(Exposition& out, const SourceView& monitor)
{
    const Labels source{{"source", monitor.source().name}};
    out.add("source_up", "Whether the source answers.", source, monitor.isLive() ? 1 : 0);
    out.add("source_blind", "Whether something that could hide trouble cannot be seen.", source,
            whyBlind(monitor).isEmpty() ? 0 : 1);
    for (const Alert& alert : monitor.alerts()) {
        const Finding& finding = alert.finding;
        if (alert.isOpen())
            out.add("alert", "An open alert.",
                    source + Labels{{"rule", alert.rule},
                                    {"severity", severityName(finding.severity)},
                                    {"table", finding.subject.table},
                                    {"subject", finding.subject.name},
                                    {"root_cause", alert.causes.empty() ? "true" : "false"}},
                    1);
    }
    if (!monitor.isLive())
        return;

    const Sample& sample = monitor.latest();
    if (const Rate& share = sample.cost.coreShare; share.isKnown())
        out.add("server_core_ratio", "Share of a server core that watching took in the last minute.", source,
                share.value());
    for (const QueueStats& queue : sample.queues) {
        exposeQueue(out, queue, sample.table(queue.id.table), monitor.now(), source);
        exposeTimes(out, queue, monitor, source);
    }
    exposeCapacities(out, monitor, source);
    const auto addFigures = [&](const auto& rows, const auto& subject, const Labels& labels) {
        for (const auto& row : rows) {
            if (row.metric)
                row.read(subject, [&](const auto& reading) { out.add(row.metric, row.help, labels, reading); });
        }
    };
    for (const TableStats& table : sample.tables)
        addFigures(tableFigures, table, source + Labels{{"table", table.name}});
    addFigures(serverFigures, sample.health(), source);
    exposeLimits(out, sample, source);
}

} // namespace

QString prometheusText(const Fleet& fleet)
{
    Exposition out;
    out.add("problems", "Problems with the config, the history file or a webhook.", {},
            static_cast<double>(fleet.problems().size()));
    for (const auto& monitor : fleet.monitors())
        exposeSource(out, *monitor);
    return out.text();
}

} // namespace qs
