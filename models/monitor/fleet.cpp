#include "models/monitor/fleet.h"

#include "models/monitor/remotemonitor.h"
#include "models/monitor/savedsecrets.h"
#include "models/monitor/sourcemonitor.h"

namespace qs {

Fleet::Fleet(Config config, WatchStyle style) : m_config(std::move(config)), m_style(std::move(style))
{
    m_secretRetry.setSingleShot(true);
    connect(&m_secretRetry, &QTimer::timeout, this, &Fleet::passOnWebhooks);
}

Fleet::~Fleet() = default;

void Fleet::keepHistory()
{
    if (!m_config.keepsHistory)
        return;
    m_recorder = std::make_unique<Recorder>(m_config.historyBytes);
    connect(m_recorder.get(), &Recorder::problemChanged, this, &Fleet::checkProblems);
}

void Fleet::sendNotices(bool hasDesktop, const QUrl& serveAddress)
{
    m_config.notices.serveAddress = serveAddress;
    m_notifier = std::make_unique<Notifier>(m_config.notices, m_config.serve.token, hasDesktop);
    connect(m_notifier.get(), &Notifier::changed, this, &Fleet::checkProblems);
    passOnWebhooks();
}

void Fleet::passOnWebhooks()
{
    if (!m_notifier)
        return;
    m_secretFetch = requestSecrets(m_config.notices.webhooks, [this](const std::vector<Webhook>& fetched) {
        m_notifier->setWebhooks(fetched);
        const auto isMissing = [](const Webhook& each) {
            return !each.url.keychainError.isEmpty() || !each.routingKey.keychainError.isEmpty();
        };
        // The keychain may be unlocked later.
        if (std::ranges::any_of(fetched, isMissing))
            m_secretRetry.start(1min);
    });
}

SourceView& Fleet::add(Source source)
{
    if (!source.serve())
        return addMonitor(std::move(source), m_config);
    const auto link = std::make_shared<ServeLink*>();
    *link = m_links
                .emplace_back(std::make_unique<ServeLink>(
                    std::move(source), m_style.isPublic, m_config.interval,
                    [this, link](ServeUpdate update) { takeUpdate(**link, std::move(update)); }))
                .get();
    return addRemote(**link);
}

RemoteMonitor& Fleet::addRemote(ServeLink& link)
{
    RemoteMonitor* monitor = m_remotes.emplace_back(std::make_unique<RemoteMonitor>(link, m_config, m_style)).get();
    connect(monitor, &RemoteMonitor::failed, this, &Fleet::failed);
    show(monitor);
    return *monitor;
}

void Fleet::takeUpdate(ServeLink& link, ServeUpdate update)
{
    std::vector<RemoteMonitor*> unused;
    for (const auto& monitor : m_remotes) {
        if (&monitor->link() == &link)
            unused.push_back(monitor.get());
    }
    if (!update.error.isEmpty()) {
        for (RemoteMonitor* monitor : unused)
            monitor->loseContact(update.error);
        return resumeYielded();
    }
    // All are there before the first is shown, so that nobody takes one source for the whole.
    std::vector<RemoteMonitor*> matched;
    for (const ServeUpdate::OfSource& source : update.sources) {
        const auto own = std::ranges::find_if(
            unused, [&](const RemoteMonitor* each) { return each->id().isEmpty() || each->id() == source.listed.id; });
        matched.push_back(own == unused.end() ? &addRemote(link) : *own);
        std::erase(unused, matched.back());
    }
    for (size_t i = 0; i < matched.size(); ++i)
        matched[i]->accept(std::move(update.sources[i]), update.clockOffset);
    if (!unused.empty())
        dropRemotes([&](const RemoteMonitor& each) { return std::ranges::find(unused, &each) != unused.end(); });
    resumeYielded();
    yieldToServes();
}

/// A copy of a database has its identity, and "localhost" is a different one on each machine, so it takes both.
static bool showsSameDatabase(const RemoteMonitor& remote, const SourceView& own, bool isPublic)
{
    if (!remote.isLive() || !own.latest().server.isKnown() || own.source().isThrowaway)
        return false;
    const bool hasSamePlace = remote.id() == digestOf(own.location());
    const bool hasSameName = remote.source().name == own.source().name;
    // The public view has no identity.
    if (isPublic)
        return hasSamePlace && hasSameName;
    const ServerInfo theirs = remote.latest().server.valueOr({});
    return (hasSamePlace || hasSameName) && theirs.identity == own.latest().server->identity &&
           theirs.isStandby == own.latest().server->isStandby;
}

void Fleet::yieldToServes()
{
    for (const auto& remote : m_remotes) {
        const auto own = std::ranges::find_if(
            m_monitors, [&](const auto& each) { return showsSameDatabase(*remote, *each, m_style.isPublic); });
        if (own == m_monitors.end())
            continue;
        const Source source = (*own)->source();
        m_yielded.emplace_back(source, remote.get());
        remove(own->get());
        emit yielded(say("%1 now comes from serve, and is watched from here only while serve is lost.", source.name));
    }
}

void Fleet::resumeYielded()
{
    for (auto& [source, remote] : std::exchange(m_yielded, {})) {
        if ((remote && remote->isLive()) || m_monitors.size() >= Config::mostSources)
            m_yielded.emplace_back(std::move(source), remote);
        else
            addMonitor(std::move(source), m_config);
    }
}

void Fleet::dropRemotes(const std::function<bool(const RemoteMonitor&)>& isMeant)
{
    std::erase_if(m_remotes,
                  [&](const auto& monitor) { return isMeant(*monitor) && std::erase(m_views, monitor.get()) > 0; });
    emit updated(nullptr);
}

void Fleet::show(SourceView* monitor)
{
    m_views.push_back(monitor);
    connect(monitor, &SourceView::updated, this, [this, monitor] { emit updated(monitor); });
    emit updated(monitor);
}

void Fleet::perform(const SourceView& monitor, const SourceCommand& command)
{
    command.validate();
    for (const auto& remote : m_remotes) {
        if (remote.get() == &monitor)
            return remote->send(command);
    }
    const QString by = oneLine(command.by);
    if (command.kind == SourceCommand::Acknowledge && m_notifier) {
        m_notifier->acknowledge(monitor.source(), by);
    } else if (command.kind == SourceCommand::Silence && m_notifier) {
        m_notifier->silence(monitor.source(), {command.queue, command.rule, clockNow() + command.length, by});
    } else if (command.kind == SourceCommand::Mark) {
        const auto own = std::ranges::find_if(m_monitors, [&](const auto& each) { return each.get() == &monitor; });
        (*own)->mark({monitor.now(), {}, say("%1 (%2)", oneLine(command.text), by), command.alert});
    } else if (command.kind == SourceCommand::ShareEntry) {
        JournalEntry entry = command.entry.value_or(JournalEntry());
        if (!monitor.latest().server.isKnown() || entry.database != monitor.latest().server->identity)
            throw Error("the journal entry is not of this source's database");
        entry.summary += say(" (%1)", by);
        Journal::shared().append(entry);
    }
}

OnCallState Fleet::onCall(const SourceView& monitor) const
{
    if (const auto* remote = qobject_cast<const RemoteMonitor*>(&monitor))
        return remote->onCall();
    return m_notifier ? m_notifier->stateOf(monitor.source()) : OnCallState();
}

SourceMonitor& Fleet::addMonitor(Source source, const Config& config, Recorder* ownRecorder)
{
    if (m_monitors.size() >= Config::mostSources)
        throw Error(say("at most %1 sources can be watched at once", Config::mostSources));
    const auto isTaken = [&](const auto& monitor) { return monitor->source().name == source.name; };
    const QString wanted = source.name;
    for (int copy = 2; std::any_of(m_monitors.begin(), m_monitors.end(), isTaken); ++copy)
        source.name = say("%1 (%2)", wanted, copy);

    Recorder* recorder = source.isThrowaway ? ownRecorder : m_recorder.get();
    SourceMonitor* monitor =
        m_monitors.emplace_back(std::make_unique<SourceMonitor>(std::move(source), config, m_style, recorder)).get();
    connect(monitor, &SourceView::updated, this, [this, monitor] {
        if (m_notifier && !monitor->source().isThrowaway)
            m_notifier->observe(*monitor);
    });
    show(monitor);
    return *monitor;
}

void Fleet::remove(const SourceView* monitor)
{
    if (const auto* remote = qobject_cast<const RemoteMonitor*>(monitor)) {
        const ServeLink* link = &remote->link();
        dropRemotes([&](const RemoteMonitor& each) { return &each.link() == link; });
        std::erase_if(m_links, [&](const auto& each) { return each.get() == link; });
        return resumeYielded();
    }
    if (m_recorder)
        m_recorder->release(monitor->source().key());
    if (m_notifier)
        m_notifier->release(monitor->source());
    std::erase(m_views, monitor);
    std::erase_if(m_monitors, [&](const auto& each) { return each.get() == monitor; });
    emit updated(nullptr);
}

void Fleet::adopt(const Config& saved)
{
    m_config.sources = saved.sources;
    m_config.systems = saved.systems;
    m_config.rules = saved.rules;
    m_config.serve = saved.serve;
    if (std::exchange(m_config.notices.webhooks, saved.notices.webhooks) != saved.notices.webhooks)
        passOnWebhooks();
    for (const auto& monitor : m_monitors)
        monitor->adopt(saved);
    checkProblems();
}

QString Fleet::historyProblem() const
{
    return m_recorder ? m_recorder->problem() : QString();
}

QStringList Fleet::problems() const
{
    QStringList all = m_notifier ? m_notifier->problems() : QStringList();
    if (const QString problem = historyProblem(); !problem.isEmpty())
        all << problem;
    for (const SavedSource& saved : m_config.sources) {
        if (holdsPassword(saved.url) || holdsPassword(saved.actionUrl))
            all << say(
                "The config file holds a password for \"%1\". Move it to the keychain, .pgpass or a password_command.",
                saved.name);
    }
    return all;
}

void Fleet::checkProblems()
{
    if (const QStringList now = problems(); std::exchange(m_reported, now) != now)
        emit problemsChanged();
}

} // namespace qs
