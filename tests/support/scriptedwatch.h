#pragma once

#include "models/monitor/fleet.h"
#include "models/monitor/sourcemonitor.h"
#include "models/presenters/checkreport.h"
#include "models/presenters/prometheus.h"
#include "models/rules/backlog.h"
#include "models/rules/forecast.h"
#include "models/rules/trend.h"
#include "tests/support/watch.h"

#include <QJsonArray>

#include <functional>

namespace qs::test {

/// A queue as it truly is at one moment.
struct TrueQueue {
    double ready = 0;
    double age = 0;
    double in = 0;
    double out = 0;
    qint64 running = 0;
};

/// The real monitor, fed with samples that are built by hand. Its time runs ahead of the clock, so it stays live.
class ScriptedWatch
{
public:
    explicit ScriptedWatch(Seconds interval = 2s)
        : m_fleet(configAt(interval), {.polls = false, .fixedAge = 24h}),
          m_monitor(m_fleet.addMonitor({.name = "db", .connection = ConnectionSpec::parse("jobs")}, m_fleet.config())),
          m_interval(interval)
    {
    }

    static QueueId id() { return {"own", "public.jobs", "emails"}; }
    Instant now() const { return m_now; }
    double elapsed() const { return (m_now - m_start).count(); }

    /// The next poll's sample, read exactly.
    Sample sampleOf(const TrueQueue& truth) const
    {
        const Instant at = m_now - 50ms;
        const Count none(0, Quality::Exact, at);
        Sample sample{.at = m_now, .discovered = true};
        sample.tables.push_back({.system = id().system, .name = id().table});
        sample.queues.push_back({.id = id(),
                                 .ready = {qRound64(truth.ready), Quality::Exact, at},
                                 .scheduled = none,
                                 .running = {truth.running, Quality::Exact, at},
                                 .failed = none,
                                 .oldestReady = {Seconds(truth.age), Quality::Exact, at},
                                 .jobsIn = {truth.in, Quality::Estimate, at},
                                 .jobsOut = {truth.out, Quality::Estimate, at},
                                 .stuck = none,
                                 .expiring = none});
        sample.queues.front().retrying = none;
        sample.queues.front().attempts = {Attempts(), Quality::Exact, at};
        return sample;
    }

    void accept(Sample sample)
    {
        m_monitor.accept(std::move(sample));
        m_now += m_interval;
    }

    using Edit = std::function<void(QueueStats&)>;
    /// Polls for a while. The truth is a function of the seconds since the start.
    void run(Seconds length, const std::function<TrueQueue(double)>& truth, const Edit& edit = {})
    {
        for (const Instant end = m_now + length - 1ms; m_now < end;) {
            Sample sample = sampleOf(truth(elapsed()));
            if (edit)
                edit(sample.queues.front());
            accept(std::move(sample));
        }
    }

    const Alert* open(const QString& rule) const
    {
        for (const Alert& alert : m_monitor.alerts()) {
            if (alert.isOpen() && alert.rule == rule)
                return &alert;
        }
        return nullptr;
    }
    QString causeOf(const QString& rule) const { return open(rule) ? open(rule)->finding.cause : "no alert"; }
    const History& history() const { return m_monitor.history(); }
    const QueueStats& queue() const { return history().latest().queues.front(); }
    Verdict verdict() const { return m_monitor.verdict(); }
    std::optional<Forecast> forecast() const
    {
        const RuleSettings settings;
        return forecastOf({history(), settings, {{}, m_interval}}, queue());
    }
    std::optional<Trend> trend() const
    {
        return trendOf(history().series(Metric::Ready, id()), {history().latest().at, m_interval}, 30s);
    }
    FetchActivity::State fetching() const { return fetchActivityOf(history(), queue(), 30s, {{}, m_interval}).state; }

    CheckStatus status() const { return checkStatus(m_fleet); }
    QString text() const { return checkText(m_monitor); }
    QJsonValue json() const { return checkJson(m_fleet).value("sources")[0]; }
    /// The value of a metric whose last label is this one; empty if there is none.
    QString metric(const QString& name, const QString& lastLabel) const
    {
        for (const QString& line : prometheusText(m_fleet).split('\n')) {
            if (line.startsWith("queuescope_" + name + '{') && line.contains('"' + lastLabel + "\"} "))
                return line.section(' ', -1);
        }
        return {};
    }

private:
    static Config configAt(Seconds interval)
    {
        Config config = configFrom();
        config.interval = interval;
        return config;
    }

    Fleet m_fleet;
    SourceMonitor& m_monitor;
    Seconds m_interval;
    Instant m_start = clockNow();
    Instant m_now = m_start;
};

} // namespace qs::test
