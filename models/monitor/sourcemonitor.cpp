#include "models/monitor/sourcemonitor.h"

#include "models/monitor/redaction.h"
#include "models/sample/clock.h"

namespace qs {

namespace {

Reading<std::vector<JournalEntry>> readJournal(const QString& database)
{
    try {
        return Reading<std::vector<JournalEntry>>::exact(Journal().read(database));
    } catch (const Error& error) {
        return Reading<std::vector<JournalEntry>>::unavailable(error.message());
    }
}

Seconds longestSilence(Seconds interval)
{
    return interval * 2 + 4s;
}

} // namespace

SourceMonitor::SourceMonitor(Source source, const Config& config, WatchStyle style, Recorder* recorder)
    : m_source(std::move(source)), m_systems(systemsFor(config.systems, m_source.name)), m_interval(config.interval),
      m_history(longestSilence(m_interval)), m_alerts(config.rules, {style.length, m_interval}),
      m_isPublic(style.isPublic), m_recorder(recorder)
{
    if (recorder) {
        recorder->readPast(m_source.key(), this, [this, style](Past past) {
            if (!style.polls)
                m_journal = readJournal(past.identity);
            m_past = std::move(past);
            emit updated();
        });
    }
    // A poller that hangs cannot report that it does.
    connect(&m_staleTimer, &QTimer::timeout, this, [this] {
        if (isStale())
            emit updated();
    });
    if (style.polls)
        startPolling();
}

void SourceMonitor::adopt(const Config& config)
{
    m_alerts.setRules(config.rules);
    const size_t before = std::exchange(m_systems, systemsFor(config.systems, m_source.name)).size();

    if (m_poller && m_systems.size() != before)
        startPolling();
}

void SourceMonitor::stop()
{
    if (m_poller)
        m_poller->requestStop();
}

void SourceMonitor::startPolling()
{
    m_staleTimer.start(1s);

    m_poller = std::make_unique<BackgroundThread>(
        [this, source = m_source, systems = m_systems, isPublic = m_isPublic,
         interval = m_interval](const std::stop_token& stop, const BackgroundThread::Post& post) {
            const auto store = source.openStore(systems, stop);
            const Journal journal;
            std::pair<QString, qint64> journalRead;
            while (!stop.stop_requested()) {
                const Seconds started = steadyNow();
                Sample sample = store->poll();
                if (isPublic)
                    redactForPublic(sample);
                const std::pair journalNow(sample.server.valueOr({}).identity, journal.size());
                if (sample.server.isKnown() && std::exchange(journalRead, journalNow) != journalNow)
                    post([this, entries = readJournal(journalNow.first)] { m_journal = entries; });
                post([this, sample = std::move(sample)]() mutable { accept(std::move(sample)); });
                // A slow server gets a pause too.
                store->rest(std::max(interval - (steadyNow() - started), interval / 2));
            }
        });
}

void SourceMonitor::accept(Sample sample)
{
    m_acceptedAt = steadyNow();
    if (sample.isConnected())
        m_heardAt = sample.at;
    Additions added = m_history.add(std::move(sample));
    m_alerts.update(m_history);
    if (m_past) {
        // An alert that was open a moment ago, in `serve` or before a restart, is the same one.
        std::erase_if(m_past->alerts, [&](const Alert& alert) {
            return alert.unconfirmed && alert.closedAt > latest().at - 1min &&
                   m_alerts.backdate(alert.key(), alert.since);
        });
    }
    if (m_recorder)
        m_recorder->record(m_source.key(), latest().server.valueOr({}).identity, std::move(added),
                           takeUnrecordedAlerts());
    emit updated();
}

std::vector<Alert> SourceMonitor::takeUnrecordedAlerts()
{
    const Instant now = latest().at;
    std::vector<Alert> changed;
    for (const Alert& alert : alerts()) {
        if (!alert.isOpen() && m_recordedAlerts.isEmpty())
            break;
        const QString id = alert.id();
        const auto [at, level] = m_recordedAlerts.value(id);
        // A young alert is still gaining its causes.
        const bool due = level != alert.peak || now - at >= (now - alert.since < 30s ? 2s : 15s);
        if (alert.isOpen() ? !due : !m_recordedAlerts.remove(id))
            continue;
        changed.push_back(alert);
        changed.back().causes = alert.lastCauses;
        if (alert.isOpen())
            m_recordedAlerts[id] = {now, alert.peak};
    }
    return changed;
}

std::vector<const Alert*> SourceMonitor::allAlerts() const
{
    std::vector<const Alert*> all;
    for (const Alert& alert : alerts())
        all.push_back(&alert);
    if (m_past) {
        for (const Alert& alert : m_past->alerts)
            all.push_back(&alert);
    }
    return all;
}

Capabilities SourceMonitor::capabilities() const
{
    const bool isPostgres = std::holds_alternative<ConnectionSpec>(m_source.connection);
    return {.showsServerHealth = isPostgres,
            .browsesJobs = isPostgres,
            .findsOtherTables = isPostgres,
            .runsActions = true,
            .keepsHistory = m_recorder != nullptr};
}

void SourceMonitor::recall(const QueueId& queue, TimeRange range, Seconds step, QObject* context,
                           std::function<void(Recollection)> take) const
{
    if (m_recorder)
        m_recorder->recall(m_source.key(), queue, range, step, context, std::move(take));
}

SourceRequest SourceMonitor::browseJobs(const JobQuery& query, ResultHandler<JobPage> answer) const
{
    return requestJobs(m_source, m_systems, query, std::move(answer));
}

SourceRequest SourceMonitor::findOtherTables(ResultHandler<std::vector<Proposal>> answer) const
{
    return requestOtherTables(m_source, m_systems, std::move(answer));
}

const std::vector<QueueId>& SourceMonitor::queues() const
{
    return m_history.knownQueues().empty() && m_past && !isLive() ? m_past->queues : m_history.knownQueues();
}

bool SourceMonitor::isStale() const
{
    // The wall clock may be set back, and the steady one stands still in sleep.
    return !m_history.isEmpty() &&
           std::max(now() - latest().at, steadyNow() - m_acceptedAt) > longestSilence(m_interval);
}

bool SourceMonitor::isLive() const
{
    return !m_history.isEmpty() && latest().isConnected() && !isStale();
}

Verdict SourceMonitor::verdict() const
{
    if (m_history.isEmpty())
        return {Health::Unknown, say("Connecting to %1…", m_source.name)};
    if (isStale() && latest().isConnected())
        return {Health::Unknown, "No data for " + formatDuration(now() - latest().at), "The server is not answering."};
    return verdictOf(latest(), m_alerts);
}

Health SourceMonitor::healthOf(const QueueId& queue) const
{
    const QueueStats* stats = latest().queue(queue);
    if (!isLive() || !stats)
        return Health::Unknown;
    const auto severity = m_alerts.severityOf(queue);
    return std::max(severity ? qs::healthOf(*severity) : Health::Healthy,
                    stats->ready.isKnown() ? Health::Healthy : Health::Unknown);
}

} // namespace qs
