#include "models/monitor/sourcemonitor.h"

#include "models/stores/pace.h"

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

SourceMonitor::SourceMonitor(Source source, const Config& config, std::optional<Seconds> watch)
    : m_source(std::move(source)), m_systems(config.systems), m_interval(config.interval),
      m_history(longestSilence(m_interval)), m_alerts(config.rules, {watch, m_interval})
{
    // A poller that hangs cannot report that it does.
    connect(&m_staleTimer, &QTimer::timeout, this, [this] {
        if (isStale())
            emit updated();
    });
    m_staleTimer.start(1s);

    m_poller = std::make_unique<Worker>([this, source = m_source, systems = config.systems,
                                         interval = m_interval](const std::stop_token& stop, const Worker::Post& post) {
        const auto store = source.openStore(systems, stop);
        std::pair<QString, qint64> journalRead;
        while (!stop.stop_requested()) {
            const Seconds started = steadyNow();
            Sample sample = store->poll();
            const std::pair journalNow(sample.server.valueOr({}).identity, Journal().size());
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
    m_history.add(std::move(sample));
    m_alerts.update(m_history);
    emit updated();
}

bool SourceMonitor::isStale() const
{
    return !m_history.isEmpty() && clockNow() - latest().at > longestSilence(m_interval);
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
        return {Health::Unknown, "No data for " + formatDuration(clockNow() - latest().at),
                "The server is not answering."};
    return verdictOf(latest(), alerts());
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
