#include "models/monitor/remotemonitor.h"

#include "models/monitor/pollthread.h"

#include <QPointer>

namespace qs {

static constexpr Seconds contactLostAfter = 9s;

RemoteMonitor::RemoteMonitor(ServeLink& link, const Config& config, WatchStyle style)
    : m_link(link), m_config(config), m_style(std::move(style)),
      m_source(link.address()), m_live{.heardAt = clockNow(), .interval = config.interval}
{
    // After a sleep, no answer says that the last one is old.
    connect(&m_staleTimer, &QTimer::timeout, this, [this] {
        if (m_hasAnswer && !isInContact())
            emit updated();
    });
    m_staleTimer.start(1s);
}

bool RemoteMonitor::isInContact() const
{
    return m_whyLost.isEmpty() && std::chrono::abs(clockNow() - m_answeredAt) < contactLostAfter;
}

void RemoteMonitor::adopt(const ListedSource& listed)
{
    m_source = m_link.address();
    for (const SavedSource& saved : m_style.isPublic ? std::vector<SavedSource>() : m_config.sources) {
        try {
            const Source own = Source::from(saved);
            if (!own.serve() && (own.key() == listed.location || (own.name == listed.name && m_source.serve())))
                m_source = own;
        } catch (const Error&) {
            continue;
        }
    }
    m_source.name = listed.name;
    m_source.isSaved = false;
}

void RemoteMonitor::accept(ServeUpdate::OfSource update, Seconds clockOffset)
{
    const bool isBack = !isInContact();
    if (isBack || m_listed.id != update.listed.id)
        adopt(update.listed);
    m_listed = update.listed;
    m_clockOffset = clockOffset;
    m_answeredAt = clockNow();
    m_attachedAt = m_attachedAt.value_or(now());
    m_hasAnswer = true;
    m_whyLost.clear();
    if (update.live) {
        // The charts then take all that came before from the server, which fills the gap.
        if (isBack && (update.live->keepsHistory || m_queues.empty()))
            m_history = History(update.live->interval * 3 + contactLostAfter);
        acceptLive(std::move(*update.live));
    }
    if (update.past)
        m_past = std::move(*update.past);
    shareJournal(update.past.has_value());
    if (!update.live && !update.past && !isBack)
        return;
    m_alerts = m_live.openAlerts;
    std::ranges::copy_if(m_past.closedAlerts, std::back_inserter(m_alerts),
                         [&](const Alert& alert) { return alert.closedAt >= m_attachedAt; });
    emit updated();
}

void RemoteMonitor::acceptLive(LiveState live)
{
    if (live.sample.at != latest().at && live.sample.at != Instant())
        m_history.add(std::exchange(live.sample, {}));
    m_live = std::move(live);
    m_queues.clear();
    m_standings.clear();
    for (const QueueStanding& queue : m_live.queues) {
        m_queues.push_back(queue.id);
        m_standings[queue.id] = queue;
    }
    if (latest().server.isKnown())
        m_source.identity = latest().server->identity;
}

void RemoteMonitor::loseContact(const QString& why)
{
    m_whyLost = say("serve at %1: %2", std::get<Endpoint>(origin().connection).displayName(), why);
    m_history.add({.at = now(), .epoch = latest().epoch, .connectionError = m_whyLost});
    for (Alert& alert : m_alerts)
        alert.unconfirmed = alert.unconfirmed || alert.isOpen();
    emit updated();
}

void RemoteMonitor::shareJournal(bool hasServerChanged)
{
    const bool shares = !m_style.isPublic && m_style.polls && !m_source.identity.isEmpty();
    const QString stamp = shares ? Journal().stamp() : QString();
    if (std::exchange(m_journalStamp, stamp) == stamp && !hasServerChanged)
        return;
    if (!shares || !m_journal.isKnown())
        m_journal = m_past.journal;
    if (!shares)
        return;
    m_link.ask([self = QPointer(this), identity = m_source.identity](ServeClient&, const Thread::Post& post) {
        post([self, own = readJournal(identity).valueOr({})] {
            if (self)
                self->addOwnEntries(own);
        });
    });
}

void RemoteMonitor::addOwnEntries(const std::vector<JournalEntry>& own)
{
    std::vector<JournalEntry> all = m_past.journal.valueOr({});
    for (const JournalEntry& entry : own) {
        const auto known = std::ranges::find(all, entry.run, &JournalEntry::run);
        const QString sending = entry.run + statusName(entry.result.status);
        if ((known == all.end() || known->result.status != entry.result.status) && !m_sharedEntries.contains(sending)) {
            m_sharedEntries << sending;
            SourceCommand command{.kind = SourceCommand::ShareEntry, .by = thisUser(), .entry = entry};
            if (encodeMessage(command).size() > largestRequest - 4096)
                command.entry->steps.clear();
            send(command);
        }
        // Only the own entry can be undone from here.
        (known == all.end() ? all.emplace_back() : *known) = entry;
    }
    std::ranges::stable_sort(all, {}, &JournalEntry::at);
    if (m_past.journal.isKnown())
        m_journal = Reading<std::vector<JournalEntry>>::exact(std::move(all));
}

void RemoteMonitor::send(const SourceCommand& command)
{
    m_link.ask([self = QPointer(this), id = id(), command](ServeClient& client, const Thread::Post& post) {
        if (const auto failure = failureOf([&] { client.send(id, command); })) {
            post([self, why = *failure] {
                if (!self)
                    return;
                self->m_sharedEntries.clear();
                emit self->failed("Not sent to serve: " + why);
            });
        }
    });
}

template <typename T>
void RemoteMonitor::fetch(const QString& what, const QueueId& queue, TimeRange range, Seconds step, QObject* context,
                          std::function<void(T)> take) const
{
    const auto number = [](double value) { return QString::number(value, 'f', 3); };
    const QString path = say("sources/%1/%2?system=%3&table=%4&queue=%5&from=%6&to=%7&step=%8", id(), what,
                             QUrl::toPercentEncoding(queue.system), QUrl::toPercentEncoding(queue.table),
                             QUrl::toPercentEncoding(queue.name),
                             number(epochSeconds(std::max(range.from, range.to - Archive::fullSpan))),
                             number(epochSeconds(range.to)), number(step.count()));
    m_link.ask([path, self = QPointer(this), alive = QPointer(context),
                take = std::move(take)](ServeClient& client, const Thread::Post& post) {
        T found;
        const auto problem = failureOf([&] { found = decodeMessage<T>(client.get({path}).front()); });
        post([self, alive, take, problem, found = std::move(found)]() mutable {
            if (self && problem)
                emit self->failed("The history could not be read from serve: " + *problem);
            if (alive)
                take(std::move(found));
        });
    });
}

void RemoteMonitor::recall(const QueueId& queue, TimeRange range, Seconds step, QObject* context,
                           std::function<void(StoredHistory)> take) const
{
    fetch<StoredHistory>("history", queue, range, step, context, [=, take = std::move(take)](StoredHistory past) {
        past.queue = queue;
        past.range = range;
        take(std::move(past));
    });
}

void RemoteMonitor::recallTimes(const QueueId& queue, TimeRange range, QObject* context,
                                std::function<void(TimesByKind)> take) const
{
    fetch("times", queue, range, 0s, context, std::move(take));
}

Capabilities RemoteMonitor::capabilities() const
{
    const bool hasOwnConnection = !m_source.serve();
    return {.showsServerHealth = m_live.showsServerHealth,
            .showsSessions = m_live.showsServerHealth || latest().hasUndoHistory(),
            .browsesJobs = hasOwnConnection,
            .runsActions = hasOwnConnection && !m_source.identity.isEmpty(),
            .keepsHistory = m_live.keepsHistory};
}

Instant RemoteMonitor::watchedSince() const
{
    return m_live.keepsHistory && m_live.startedAt != Instant() ? m_live.startedAt : m_history.startedAt();
}

std::vector<const Alert*> RemoteMonitor::allAlerts() const
{
    std::vector<const Alert*> all;
    for (const Alert& alert : m_alerts) {
        if (alert.isOpen())
            all.push_back(&alert);
    }
    for (const Alert& alert : m_past.closedAlerts)
        all.push_back(&alert);
    return all;
}

Verdict RemoteMonitor::verdict() const
{
    if (!m_whyLost.isEmpty())
        return {Health::Unknown, "cannot reach " + m_whyLost, "Trying again. Nothing can be seen meanwhile."};
    if (!m_hasAnswer)
        return {Health::Unknown, say("Connecting to %1…", m_source.name)};
    return isInContact()
               ? m_live.verdict
               : Verdict{Health::Unknown, "No data for " + formatDuration(silentFor()), "serve is not answering."};
}

Health RemoteMonitor::healthOf(const QueueId& queue) const
{
    return isLive() ? m_standings.value(queue).health : Health::Unknown;
}

std::optional<WaitTarget> RemoteMonitor::waitTargetOf(const QueueId& queue) const
{
    return m_standings.value(queue).waitTarget;
}

/// Even the same address may be another database from here, as "localhost" is.
template <typename T>
static SourceRequest refuseUnidentified(ResultHandler<T> answer)
{
    return std::make_unique<Thread>(
        [answer = std::move(answer)](const std::stop_token&, const Thread::Post& post) {
            post([answer] {
                answer({}, "serve has not reached this database, so it cannot tell whether your own connection leads "
                           "to the same one. Open your source by itself.");
            });
        },
        Thread::Reads);
}

SourceRequest RemoteMonitor::searchJobs(const JobSearch& search, ResultHandler<JobMatches> answer) const
{
    if (m_source.identity.isEmpty())
        return refuseUnidentified(std::move(answer));
    return requestJobs(m_source, m_config.systems, search, std::move(answer));
}

SourceRequest RemoteMonitor::readJob(const JobRef& job, bool withPayload, ResultHandler<JobDetail> answer) const
{
    if (m_source.identity.isEmpty())
        return refuseUnidentified(std::move(answer));
    return requestJob(m_source, m_config.systems, job, withPayload, std::move(answer));
}

SourceRequest RemoteMonitor::findOtherTables(ResultHandler<std::vector<Proposal>> answer) const
{
    return requestOtherTables(m_source, m_config.systems, std::move(answer));
}

} // namespace qs
