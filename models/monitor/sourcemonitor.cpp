#include "models/monitor/sourcemonitor.h"

#include "models/alerts/doubts.h"
#include "models/alerts/knownfailures.h"
#include "models/monitor/redaction.h"

namespace qs {

namespace {

/// The poller asks for a sign of life every few seconds, and gives up itself after about eight.
constexpr Seconds downAfter = 9s;

Seconds longestSilence(Seconds interval)
{
    return interval * 2 + 4s;
}

} // namespace

SourceMonitor::SourceMonitor(Source source, const Config& config, const WatchStyle& style, Recorder* recorder)
    : m_source(std::move(source)), m_systems(systemsFor(config.systems, m_source.name)),
      m_shares(config.budgetOf(m_source.name)), m_interval(config.interval), m_style(style),
      m_history(longestSilence(m_interval)), m_alerts(config.rules, {style.fixedAge, m_interval}), m_recorder(recorder)
{
    if (recorder) {
        readMarks();
        recorder->readPast(m_source.key(), this, [this](Past past) {
            if (!m_style.polls)
                m_journal = readJournal(past.identity);
            m_past = std::move(past);
            // Asked only now, so that it delays no other source's past.
            if (m_style.polls && !m_past->queues.empty())
                m_recorder->readArrivals(m_source.key(), m_style.clock->now(), this,
                                         [this](const ArrivalProfiles& earlier) { m_history.remember(earlier); });
            emit updated();
        });
    }
    // A poller that hangs cannot report that it does.
    connect(&m_staleTimer, &QTimer::timeout, this, [this] {
        if (isOverdue() || isSilent())
            emit updated();
    });
    if (style.polls)
        startPolling();
}

void SourceMonitor::adopt(const Config& config)
{
    m_alerts.setRules(config.rules);
    const auto systems = std::exchange(m_systems, systemsFor(config.systems, m_source.name));
    const BudgetShares shares = std::exchange(m_shares, config.budgetOf(m_source.name));
    if (m_poller && (m_systems != systems || m_shares != shares))
        startPolling();
}

void SourceMonitor::startPolling()
{
    m_staleTimer.start(1s);

    // A new poller counts its epochs anew, and no line may join its figures to the last one's.
    const auto take = [this, firstEpoch = latest().epoch](Sample sample, SqlByTable sql) {
        sample.epoch += firstEpoch;
        if (m_source.readOnly || m_style.isPublic) {
            for (TableSql& table : sql)
                table.operations = {};
        }
        if (sample.discovered)
            m_history.describe(std::move(sql));
        accept(std::move(sample));
    };
    m_poller =
        std::make_unique<PollThread>(PollThread::Setup{m_source, m_systems, m_shares, m_interval, m_style},
                                     PollThread::Outlets{take, [this](const auto& entries) { m_journal = entries; }});
    m_poller->setAttention(attention());
}

Attention SourceMonitor::attention() const
{
    Attention attention;
    for (const Alert& alert : alerts()) {
        const Finding& finding = alert.finding;
        if (!alert.isOpen() || !finding.matters())
            continue;
        attention.isRaised = true;
        for (const QString& table :
             finding.subject.table.isEmpty() ? finding.tables : QStringList{finding.subject.table})
            attention.tables << table;
    }
    return attention;
}

void SourceMonitor::accept(Sample sample)
{
    Sample lost{.at = sample.at, .epoch = sample.epoch};
    if (const auto failure = failureOf([&] { judge(std::move(sample)); })) {
        lost.connectionError = *failure;
        judge(m_style.isPublic ? publicPartOf(lost) : lost);
    }
    emit updated();
}

void SourceMonitor::judge(Sample sample)
{
    m_acceptedAt = m_style.clock->steady();
    if (sample.isConnected())
        m_heardAt = sample.at;
    Additions added = m_history.add(std::move(sample));
    takeMarks(added.markers);
    if (m_journal.isKnown() && !m_journal->empty())
        m_alerts.noteAction(m_journal->back().result.status == Result::Started ? latest().at : m_journal->back().at);
    m_alerts.setKnownFailures(KnownFailures::stillIn(m_source.key(), latest()));
    m_alerts.update(m_history);
    m_alerts.noteMarks(m_marks, m_history.startedAt());
    if (m_poller)
        m_poller->setAttention(attention());
    if (m_past) {
        // An alert that was open a moment ago, in `serve` or before a restart, is the same one.
        std::erase_if(m_past->alerts, [&](const Alert& alert) {
            return alert.unconfirmed && alert.closedAt > latest().at - 1min && m_alerts.resume(alert);
        });
    }
    if (m_recorder)
        m_recorder->record(m_source.key(), latest().server.valueOr({}).identity, std::move(added),
                           takeUnrecordedAlerts());
    readMarks();
}

void SourceMonitor::mark(const Marker& marker)
{
    takeMarks({marker});
    if (m_recorder)
        m_recorder->mark(m_source.key(), marker);
    emit updated();
}

/// `queuescope mark` writes them from another process.
void SourceMonitor::readMarks()
{
    if (m_recorder)
        m_recorder->readMarks(m_source.key(), this, [this](const std::vector<Marker>& stored) { takeMarks(stored); });
}

void SourceMonitor::takeMarks(const std::vector<Marker>& markers)
{
    constexpr size_t mostKept = 400;
    for (const Marker& marker : markers) {
        // Two processes notice the same change a poll apart.
        const auto isSame = [&](const Marker& known) {
            return std::chrono::abs(known.at - marker.at) < m_interval * 2 && known.label == marker.label;
        };
        if (marker.table.isEmpty() && std::ranges::none_of(m_marks, isSame))
            m_marks.insert(std::ranges::upper_bound(m_marks, marker.at, {}, &Marker::at), marker);
        if (m_marks.size() > mostKept)
            m_marks.erase(m_marks.begin());
    }
}

std::vector<Alert> SourceMonitor::takeUnrecordedAlerts()
{
    const Instant now = latest().at;
    std::vector<Alert> changed;
    for (const Alert& alert : alerts()) {
        if (!alert.isOpen() && m_recordedAlerts.isEmpty())
            break;
        if (alert.isProvisional)
            continue;
        const QString id = alert.id();
        const auto [at, level] = m_recordedAlerts.value(id);
        // A young alert is still gaining its causes.
        const bool due = level != alert.peak || now - at >= (now - alert.since < 30s ? 2s : 15s);
        if (alert.isOpen() ? !due : !m_recordedAlerts.remove(id))
            continue;
        changed.push_back(alert);
        changed.back().finding = alert.worst;
        changed.back().causes = alert.lastCauses;
        if (alert.isOpen())
            m_recordedAlerts[id] = {now, alert.peak};
    }
    // When very many close at once, the book drops some before they are seen here.
    m_recordedAlerts.removeIf([&](const auto& entry) { return now - entry.value().first > 1h; });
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
    const Driver& driver = driverOf(m_source.connection);
    return {.showsServerHealth = driver.showsStatistics,
            .showsSessions = driver.showsSessions,
            .browsesJobs = true,
            .findsOtherTables = driver.otherTables != nullptr,
            .runsActions = true,
            .keepsHistory = m_recorder || mirroredRecorder()};
}

void SourceMonitor::recall(const QueueId& queue, TimeRange range, Seconds step, QObject* context,
                           std::function<void(StoredHistory)> take) const
{
    if (m_recorder)
        m_recorder->recall(m_source.key(), queue, range, step, context, std::move(take));
    else if (m_mirrored)
        m_mirrored->recall(queue, range, step, context,
                           [take = std::move(take)](StoredHistory past) { take(publicHistoryOf(std::move(past))); });
}

void SourceMonitor::recallTimes(const QueueId& queue, TimeRange range, QObject* context,
                                std::function<void(TimesByKind)> take) const
{
    if (m_recorder)
        m_recorder->recallTimes(m_source.key(), queue, range, context, std::move(take));
    else if (m_mirrored)
        m_mirrored->recallTimes(queue, range, context, std::move(take));
}

std::optional<WaitTarget> SourceMonitor::waitTargetOf(const QueueId& queue) const
{
    return m_alerts.waitTargetOf(queue);
}

SourceRequest SourceMonitor::searchJobs(const JobSearch& search, ResultHandler<JobMatches> answer) const
{
    return requestJobs(m_source, m_systems, search, std::move(answer));
}

SourceRequest SourceMonitor::readJob(const JobRef& job, bool withPayload, ResultHandler<JobDetail> answer) const
{
    return requestJob(m_source, m_systems, job, withPayload, std::move(answer));
}

SourceRequest SourceMonitor::findOtherTables(ResultHandler<std::vector<Proposal>> answer) const
{
    return requestOtherTables(m_source, m_systems, std::move(answer));
}

const std::vector<QueueId>& SourceMonitor::queues() const
{
    return m_history.knownQueues().empty() && m_past && !isLive() ? m_past->queues : m_history.knownQueues();
}

bool SourceMonitor::isOverdue() const
{
    // The wall clock may be set back, and the steady one stands still in sleep.
    return !m_history.isEmpty() &&
           std::max(now() - latest().at, m_style.clock->steady() - m_acceptedAt) > longestSilence(m_interval);
}

bool SourceMonitor::isSilent() const
{
    return m_poller ? !m_history.isEmpty() && m_poller->silentFor() > downAfter : isOverdue();
}

bool SourceMonitor::isLive() const
{
    return !m_history.isEmpty() && latest().isConnected() && !isSilent();
}

Verdict SourceMonitor::verdict() const
{
    if (m_history.isEmpty())
        return {Health::Unknown, say("Connecting to %1…", m_source.name)};
    const QString age = formatDuration(now() - latest().at);
    if (isSilent() && latest().isConnected())
        return {Health::Unknown, "No data for " + age, "The server is not answering."};

    Verdict verdict = verdictOf(latest(), m_alerts);
    if (!latest().isConnected() || (!latest().isSlow && !isOverdue()))
        return verdict;
    const QString slow = isOverdue() ? say("The server is slow, and the last figures are %1 old", age)
                                     : "The server is slow, so Queuescope asks it less";
    if (verdict.health == Health::Healthy)
        return {isOverdue() ? Health::Unknown : Health::Info, slow,
                "No warning in the figures that it has. " + verdict.detail};
    verdict.detail.prepend(slow + ". ");
    return verdict;
}

Health SourceMonitor::healthOf(const QueueId& queue) const
{
    const QueueStats* stats = latest().queue(queue);
    if (!isLive() || !stats)
        return Health::Unknown;
    const auto severity = m_alerts.severityOf(queue);
    return std::max(severity ? qs::healthOf(*severity) : Health::Healthy,
                    stats->ready.isKnown() && !doubtAbout(*stats, {latest().at, m_interval}) ? Health::Healthy
                                                                                             : Health::Unknown);
}

} // namespace qs
