#pragma once

#include "models/alerts/verdict.h"
#include "models/monitor/source.h"

namespace qs::test {

/// The default config with this TOML laid over it.
Config configFrom(const QString& toml = {});

/// The monitor's pipeline, polled by hand. By default its hold times are those of `check --for 5s`.
class Watch
{
public:
    explicit Watch(const QString& url, const QString& toml = {}, std::optional<Seconds> length = 5s);

    const Sample& poll();
    /// Polls until the condition holds, and says whether it came to.
    bool until(const std::function<bool()>& condition, Seconds limit = 3min);
    void during(Seconds length);
    /// Polls until the rule has an open alert; throws if it never does.
    Alert awaitAlert(const QString& rule);

    const Sample& sample() const { return m_history.latest(); }
    const History& history() const { return m_history; }
    const std::vector<Alert>& alerts() const { return m_alerts.alerts(); }
    Verdict verdict() const { return verdictOf(sample(), m_alerts); }
    /// Throws if there is no such queue.
    QueueStats queue(const QString& name) const;
    QStringList queueNames() const;
    const Alert* openAlert(const QString& rule) const;
    /// Every alert that was ever above info, one to a line.
    QString warnings() const;
    QString blindSpots() const;

private:
    Config m_config;
    std::unique_ptr<Store> m_store;
    History m_history;
    AlertBook m_alerts;
};

/// A piece of an alert's evidence; throws if it has none by that key.
Fact factOf(const Alert& alert, const QString& key);

} // namespace qs::test
