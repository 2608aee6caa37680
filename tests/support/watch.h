#pragma once

#include "models/monitor/sourcemonitor.h"
#include "tests/support/testclock.h"

namespace qs::test {

/// The default config with this TOML laid over it.
Config configFrom(const QString& toml = {});

/// The real monitor, which polls only when the test says so. By default it runs as under `check --for 5s`.
class Watch
{
public:
    explicit Watch(const QString& url, const QString& toml = {}, std::optional<Seconds> length = 5s);

    /// With the interval of this config.
    Watch(const Config& config, const QString& url, std::optional<Seconds> length);

    /// Polls once, after resting that long.
    const Sample& poll(Seconds rest = 0s);
    /// Polls until the condition holds, and says whether it came to.
    bool until(const std::function<bool()>& condition, Seconds limit = 3min);
    void during(Seconds length);
    /// Polls until the rule has an open alert; throws if it never does.
    Alert awaitAlert(const QString& rule);

    SourceMonitor& monitor() { return m_monitor; }
    TestClock& clock() { return *m_clock; }
    const Sample& sample() const { return m_monitor.latest(); }
    const History& history() const { return m_monitor.history(); }
    const std::vector<Alert>& alerts() const { return m_monitor.alerts(); }
    Verdict verdict() const { return m_monitor.verdict(); }
    /// Throws if there is no such queue.
    QueueStats queue(const QString& name) const;
    QStringList queueNames() const;
    const Alert* openAlert(const QString& rule) const;
    /// Every alert that was ever above info, one to a line.
    QString warnings() const;
    QString blindSpots() const;

private:
    void awaitSample();

    /// So that a test finds the connection closed once the watch is gone.
    struct Joiner {
        ~Joiner() { joinStoppedThreads(); }
    } m_joiner;
    std::shared_ptr<TestClock> m_clock = std::make_shared<TestClock>();
    SourceMonitor m_monitor;
};

/// A piece of an alert's evidence; throws if it has none by that key.
Fact factOf(const Alert& alert, const QString& key);

} // namespace qs::test
