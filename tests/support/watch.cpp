#include "tests/support/watch.h"

#include "models/alerts/registry.h"
#include "models/figures/clock.h"

#include <QEventLoop>
#include <QTemporaryFile>
#include <QTest>

namespace qs::test {

namespace {

constexpr Seconds pollInterval = 500ms;

} // namespace

Config configFrom(const QString& toml)
{
    QTemporaryFile file;
    if (!file.open())
        throw Error("cannot make a temporary file");
    file.write(toml.toUtf8());
    file.close();
    return loadConfig(file.fileName(), defaultRuleBook());
}

static Config pollingFast(const QString& toml)
{
    Config config = configFrom(toml);
    config.interval = pollInterval;
    return config;
}

Watch::Watch(const QString& url, const QString& toml, std::optional<Seconds> length)
    : Watch(pollingFast(toml), url, length)
{
}

Watch::Watch(const Config& config, const QString& url, std::optional<Seconds> length)
    : m_monitor(Source::resolve(url, config), config,
                {.isAwaited = length.has_value(), .fixedAge = length.value_or(24h), .clock = m_clock})
{
    awaitSample();
}

void Watch::awaitSample()
{
    const Instant before = sample().at;
    QEventLoop events;
    QObject::connect(&m_monitor, &SourceView::updated, &events, [&] {
        if (sample().at != before)
            events.quit();
    });
    events.exec();
}

const Sample& Watch::poll(Seconds rest)
{
    m_clock->allowPoll(rest);
    awaitSample();
    return sample();
}

bool Watch::until(const std::function<bool()>& condition, Seconds limit)
{
    const Seconds deadline = steadyNow() + limit;
    while (!condition()) {
        if (steadyNow() > deadline)
            return false;
        poll(pollInterval);
    }
    return true;
}

void Watch::during(Seconds length)
{
    until([] { return false; }, length);
}

Alert Watch::awaitAlert(const QString& rule)
{
    // The limit only ends a failing test: on a crowded machine, the budget slows the polls.
    if (!until([&] { return openAlert(rule) != nullptr; }, 5min))
        throw Error(
            say("%1 never fired. Warnings: %2. Unseen: %3 %4", rule, warnings(), blindSpots(), whyBlind(sample())));
    return *openAlert(rule);
}

QueueStats Watch::queue(const QString& name) const
{
    for (const QueueStats& each : sample().queues) {
        if (each.id.name == name)
            return each;
    }
    throw Error(say("no queue %1 among %2. %3", name, queueNames().join(", "), whyBlind(sample())));
}

QStringList Watch::queueNames() const
{
    QStringList names;
    for (const QueueStats& each : sample().queues)
        names << each.id.name;
    names.sort();
    return names;
}

const Alert* Watch::openAlert(const QString& rule) const
{
    for (const Alert& alert : alerts()) {
        if (alert.rule == rule && alert.isOpen())
            return &alert;
    }
    return nullptr;
}

QString Watch::warnings() const
{
    QStringList lines;
    for (const Alert& alert : alerts()) {
        if (alert.peak > Severity::Info)
            lines << alert.rule + ": " + alert.finding.summary;
    }
    return lines.join('\n');
}

QString Watch::blindSpots() const
{
    QStringList lines;
    for (const BlindSpot& spot : sample().blindSpots)
        lines << say("%1: %2 %3", spot.what, spot.why, spot.grant);
    return lines.join('\n');
}

Fact factOf(const Alert& alert, const QString& key)
{
    for (const Fact& fact : alert.finding.evidence) {
        if (fact.key == key)
            return fact;
    }
    throw Error(say("%1 has no evidence named %2", alert.rule, key));
}

} // namespace qs::test
