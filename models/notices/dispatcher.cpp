#include "models/notices/dispatcher.h"

#include "models/figures/clock.h"
#include "models/notices/payloads.h"
#include "models/notices/routing.h"
#include "models/threads/failures.h"

#include <QTimer>
#include <QUuid>

#include <functional>

namespace qs {

static bool escalates(const TrackedIncident& incident, const QString& channel, NoticeStage what)
{
    return what == NoticeStage::Critical && incident.sent.value(channel) == NoticeStage::Warning;
}

Dispatcher::Dispatcher(const NoticeSettings& settings, LinkKeys keys, Outlets outlets)
    : m_wait(settings.wait), m_serveAddress(settings.serveAddress), m_keys(std::move(keys)),
      m_outlets(std::move(outlets))
{
    setWebhooks(settings.webhooks);
    // Slack takes one message a second.
    connect(&m_timer, &QTimer::timeout, this, &Dispatcher::tick);
    m_timer.start(1100ms);
    tick();
}

void Dispatcher::setWebhooks(const std::vector<Webhook>& webhooks)
{
    for (Channel& channel : m_channels)
        channel.isRemoved = true;
    for (const Webhook& webhook : webhooks) {
        auto channel = std::ranges::find(m_channels, webhook.name, [](const auto& each) { return each.webhook.name; });
        if (channel == m_channels.end())
            channel = m_channels.insert(channel, {webhook});
        // What failed before says nothing about a new address.
        if (channel->webhook != webhook) {
            *channel = {webhook, channel->busy};
            m_problems.remove(webhook.name);
        }
        channel->isRemoved = false;
    }
}

void Dispatcher::release(const QString& source)
{
    m_sightings.erase(source);
    m_locks.release("track " + source);
}

void Dispatcher::track(IncidentTracker::Sighting sighting)
{
    if (const QString source = sighting.source; m_locks.tryAcquire("track " + source))
        m_sightings[source] = std::move(sighting);
}

void Dispatcher::change(const std::function<void(IncidentTracker&)>& apply)
{
    m_file.change(apply);
    m_problems[{}] = m_file.problem().isEmpty() ? m_locks.problem() : m_file.problem();
    m_problems.removeIf([](const auto& entry) { return entry.value().isEmpty(); });
    m_outlets.state({m_file.tracker(), m_problems});
}

void Dispatcher::tick()
{
    m_channels.remove_if([this](const Channel& channel) {
        if (!channel.isRemoved || channel.busy)
            return false;
        m_problems.remove(channel.webhook.name);
        m_locks.release("deliver " + channel.webhook.name);
        return true;
    });
    change([&](IncidentTracker& tracker) {
        for (const auto& entry : std::exchange(m_sightings, {}))
            tracker.track(entry.second, m_wait);
        for (TrackedIncident& incident : tracker.incidents) {
            for (const Channel& channel : m_channels) {
                if (!incident.resolved && !incident.sent.contains(channel.webhook.name) &&
                    isRoutedTo(channel.webhook, incident))
                    incident.sent[channel.webhook.name] = NoticeStage::Nothing;
            }
        }
        if (!m_outlets.desktop)
            return;
        // No webhook has an empty name. What was over before a window opened is no news.
        for (TrackedIncident& incident : tracker.incidents) {
            const NoticeStage what = incident.nextFor({}, false);
            if (what == NoticeStage::Nothing || (incident.resolved && what != NoticeStage::Resolved))
                continue;
            incident.noteSent({}, what, true);
            if (what != NoticeStage::Acknowledged) {
                m_outlets.desktop(noticeTitle(incident, what), incident.trouble.summary, what);
                break;
            }
        }
    });
    for (Channel& channel : m_channels) {
        if (!channel.busy && !standsBack(channel.webhook) && steadyNow() >= channel.notBefore &&
            m_locks.tryAcquire("deliver " + channel.webhook.name))
            deliverNext(channel);
    }
}

bool Dispatcher::standsBack(const Webhook& webhook)
{
    const auto missing = failureOf([&] {
        webhook.url.value();
        webhook.routingKey.value();
    });
    if (!missing)
        return false;
    m_locks.release("deliver " + webhook.name);
    const bool isWaiting = std::ranges::any_of(m_file.tracker().incidents, [&](const TrackedIncident& each) {
        return each.sent.contains(webhook.name) &&
               each.nextFor(webhook.name, webhook.criticalOnly) != NoticeStage::Nothing;
    });
    m_problems[webhook.name] =
        isWaiting ? say("The webhook %1 failed: %2. Trying again.", webhook.name, *missing) : QString();
    return true;
}

void Dispatcher::deliverNext(Channel& channel)
{
    const Webhook& webhook = channel.webhook;
    for (const TrackedIncident& incident : m_file.tracker().incidents) {
        const NoticeStage what = incident.nextFor(webhook.name, webhook.criticalOnly);
        if (what == NoticeStage::Nothing || !incident.sent.contains(webhook.name))
            continue;
        channel.busy = true;
        // A copy, since issuing its link may read the file anew.
        return deliver(
            webhook, TrackedIncident(incident), what,
            [this, &channel, id = incident.id, what, hadCause = incident.trouble.hasCause](const Delivery& delivery) {
                const QString& name = channel.webhook.name;
                channel.busy = false;
                channel.backOff = delivery.mayRetry ? std::clamp<Seconds>(channel.backOff * 2, 2s, 5min) : 0s;
                channel.notBefore = steadyNow() + std::max<Seconds>({channel.backOff, delivery.retryAfter, 1s});
                m_problems[name] = delivery.error.isEmpty()
                                       ? QString()
                                       : say("The webhook %1 failed: %2. %3", name, delivery.error,
                                             delivery.mayRetry ? "Trying again." : "That notice is dropped.");
                change([&](IncidentTracker& tracker) {
                    for (TrackedIncident& each : tracker.incidents) {
                        if (each.id != id || delivery.mayRetry)
                            continue;
                        if (escalates(each, name, what) && delivery.error.isEmpty())
                            each.escalatedOn << name;
                        each.noteSent(name, what, hadCause);
                    }
                });
            });
    }
}

QUrl Dispatcher::issueLink(const TrackedIncident& incident)
{
    if (m_serveAddress.isEmpty())
        return {};
    const IncidentLink link = m_keys.linkTo(incident);
    // Before it is sent, since a notice may arrive though its answer does not.
    change([&](IncidentTracker& tracker) {
        for (TrackedIncident& each : tracker.incidents) {
            if (each.id == incident.id)
                m_keys.admit(link, each);
        }
    });
    return link.under(m_serveAddress);
}

void Dispatcher::deliver(const Webhook& webhook, const TrackedIncident& incident, NoticeStage what,
                         const std::function<void(const Delivery&)>& done)
{
    if (webhook.kind != Webhook::PagerDuty || !escalates(incident, webhook.name, what))
        return send(webhook, incident, what, done);
    TrackedIncident escalated = incident;
    escalated.escalatedOn << webhook.name;
    // If the second fails, both are sent again, which does no harm.
    send(webhook, escalated, what, [this, webhook, incident, done](const Delivery& triggered) {
        if (!triggered.error.isEmpty())
            return done(triggered);
        send(webhook, incident, NoticeStage::Resolved,
             [done](const Delivery& resolved) { done(resolved.mayRetry ? resolved : Delivery()); });
    });
}

void Dispatcher::send(const Webhook& webhook, const TrackedIncident& incident, NoticeStage what,
                      const std::function<void(const Delivery&)>& done)
{
    try {
        sendWebRequest(m_network, webAddress(webhook.url), noticePayload(webhook, incident, what, issueLink(incident)),
                       done);
    } catch (const Error& error) {
        done({error.message(), true});
    }
}

void Dispatcher::sendTest(const std::vector<Webhook>& webhooks,
                          const std::function<void(const QString&, const QString&)>& done)
{
    const TrackedIncident test{
        .id = QUuid::createUuid().toString(QUuid::WithoutBraces),
        .sourceName = "Queuescope",
        .trouble =
            {{}, "test", "test", Severity::Warning, "This is a test; nothing is wrong.", "It resolves by itself."},
        .since = clockNow()};
    if (m_outlets.desktop && webhooks.empty())
        m_outlets.desktop(noticeTitle(test, NoticeStage::Warning), test.trouble.summary, NoticeStage::Warning);
    for (const Webhook& webhook : webhooks) {
        send(webhook, test, NoticeStage::Warning, [this, webhook, test, done](const Delivery& triggered) {
            if (!triggered.error.isEmpty())
                return done(webhook.name, triggered.error);
            QTimer::singleShot(1100ms, this, [this, webhook, test, done] {
                send(webhook, test, NoticeStage::Resolved,
                     [=](const Delivery& resolved) { done(webhook.name, resolved.error); });
            });
        });
    }
}

} // namespace qs
