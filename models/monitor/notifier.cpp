#include "models/monitor/notifier.h"

#include "models/figures/clock.h"

namespace qs {

Notifier::Notifier(const NoticeSettings& settings, const Secret& serveToken, bool hasDesktop)
    // A window sends no link, and need not have the token that its config names.
    : m_keys(settings.serveAddress.isEmpty() || !serveToken.isSet() ? QString() : serveToken.value()),
      m_dispatcher(
          [this, settings, keys = m_keys, hasDesktop](const Thread::Post& post) {
              Dispatcher::Outlets outlets{[this, post](const NoticeState& state) {
                  post([this, state] {
                      m_state = state;
                      m_hasReadIncidents = true;
                      emit changed();
                  });
              }};
              if (hasDesktop) {
                  outlets.desktop = [this, post](const QString& title, const QString& text, NoticeStage what) {
                      post([this, title, text, what] { emit desktopNotice(title, text, what); });
                  };
              }
              return std::make_unique<Dispatcher>(settings, keys, outlets);
          },
          [this](const QString& why) {
              m_failure = "Notices may not be sent: " + why;
              m_failedAt = steadyNow();
              emit changed();
          })
{
}

QStringList Notifier::problems() const
{
    QStringList all = m_state.problems.values();
    // One that goes on comes again within that time.
    if (!m_failure.isEmpty() && steadyNow() - m_failedAt < 5min)
        all << m_failure;
    return all;
}

void Notifier::observe(const SourceView& monitor)
{
    if (monitor.history().isEmpty() || m_dispatcher.isBacklogFull())
        return;
    const QString key = monitor.source().key();
    const QString blind = whyUnseen(monitor);
    const Instant now = clockNow();
    if (!blind.isEmpty() || !m_seenSince.contains(key))
        m_seenSince[key] = now;
    // The slowest rules need half a minute of polls to fire again after a restart.
    const bool settled = now - m_seenSince[key] >= 45s + monitor.interval() * 3;
    const IncidentTracker::Sighting sighting{key, monitor.source().name,
                                             troublesOf(monitor.alerts(), blind, monitor.history().knownQueues()), now,
                                             settled ? Instant() : monitor.history().startedAt()};
    m_dispatcher.call([sighting](Dispatcher& dispatcher) { dispatcher.track(sighting); });
}

void Notifier::release(const Source& source)
{
    m_seenSince.remove(source.key());
    m_dispatcher.call([key = source.key()](Dispatcher& dispatcher) { dispatcher.release(key); });
}

void Notifier::acknowledge(const Source& source, const QString& by, const QString& id)
{
    m_dispatcher.call([key = source.key(), by, id](Dispatcher& dispatcher) {
        dispatcher.change([&](IncidentTracker& tracker) { tracker.acknowledge(key, by, id); });
    });
}

void Notifier::silence(const Source& source, const Silence& silence)
{
    m_dispatcher.call([key = source.key(), silence](Dispatcher& dispatcher) {
        dispatcher.change([&](IncidentTracker& tracker) { tracker.silence(key, silence); });
    });
}

void Notifier::setWebhooks(const std::vector<Webhook>& webhooks)
{
    m_dispatcher.call([webhooks](Dispatcher& dispatcher) { dispatcher.setWebhooks(webhooks); });
}

void Notifier::sendTest(const std::vector<Webhook>& webhooks)
{
    m_dispatcher.call([this, webhooks, post = m_dispatcher.replier()](Dispatcher& dispatcher) {
        dispatcher.sendTest(webhooks, [this, post](const QString& webhook, const QString& error) {
            post([this, webhook, error] { emit tested(webhook, error); });
        });
    });
}

} // namespace qs
