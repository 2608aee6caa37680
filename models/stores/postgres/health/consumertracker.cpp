#include "models/stores/postgres/health/consumertracker.h"

#include "models/figures/format.h"
#include "models/text/sqltext.h"

namespace qs {

namespace {

QString processName(const Session& session)
{
    const QString who = session.application.isEmpty() ? session.user : session.application;
    return session.address.isEmpty() || session.address == u"local" ? who : say("%1 at %2", who, session.address);
}

} // namespace

void ConsumerTracker::update(const QueueTable& table, const Sample& sample, TableStats& stats)
{
    QStringList escaped{QRegularExpression::escape(table.bareName)};
    for (const Partition& partition : table.partitions)
        escaped << QRegularExpression::escape(partition.bareName);
    const QString schema = QRegularExpression::escape(QString(table.schema).remove('"'));
    const QString pattern = say(R"re((?i)(?:^|[\s,(]|\b%1"?\.)"?(?:%2)"?(?![\w.]))re", schema, escaped.join('|'));
    if (pattern != m_mention.pattern())
        m_mention.setPattern(pattern);
    if (const QString& call = table.layout.fetch.statement.text; call != m_fetchCall.pattern())
        m_fetchCall = sqlPattern(call);
    m_channel = table.layout.fetch.channel.text;

    const auto& sessions = sample.health().sessions;
    if (!sessions.isKnown() || !sample.server.isKnown() || !sample.server->seesAllSessions)
        stats.consumers = decltype(stats.consumers)::unavailable("needs pg_monitor");
    if (!sessions.isKnown())
        return;
    // Without pg_monitor, any session that waits may be waiting for this table.
    for (const Session& session : sessions.value()) {
        if (session.inThisDatabase && !session.isMonitor &&
            (session.query.contains(m_mention) || (session.state.isEmpty() && !session.blockedBy.empty())))
            stats.sessionPids.push_back(session.id.pid);
    }
    if (!sample.server.isKnown() || !sample.server->seesAllSessions)
        return;
    if (sample.server->isStandby) {
        stats.consumers =
            decltype(stats.consumers)::unavailable("workers connect to the primary, and this is a standby");
        return;
    }
    const Instant now = sessions.readAt();
    observe(sessions.value(), now);

    const auto ago = [&](const std::optional<Instant>& at) { return at ? std::optional(now - *at) : std::nullopt; };
    const auto fetchers = static_cast<int>(std::count_if(
        m_processes.begin(), m_processes.end(), [](const auto& entry) { return entry.second.fetchedAt.has_value(); }));
    std::vector<Consumer> consumers;
    for (const auto& [name, process] : m_processes) {
        if (process.fetchedAt || process.listens) {
            const int missed =
                (m_allSightings - process.allSightingsThen) / std::max(1, fetchers - (process.fetchedAt ? 1 : 0));
            consumers.push_back({name,
                                 {},
                                 process.connections,
                                 process.listens,
                                 ago(process.fetchedAt),
                                 ago(process.enqueuedAt),
                                 process.fetchSightings,
                                 missed,
                                 now - process.firstSeen});
        }
    }
    stats.consumers = {consumers, Quality::Estimate, now};
}

void ConsumerTracker::observe(const std::vector<Session>& sessions, Instant now)
{
    for (auto& entry : m_processes) {
        entry.second.connections = 0;
        entry.second.listens = false;
    }
    for (const Session& session : sessions) {
        if (session.inThisDatabase && !session.isMonitor && session.backendType == u"client backend")
            note(m_processes
                     .try_emplace(processName(session), Process{.firstSeen = now, .allSightingsThen = m_allSightings})
                     .first->second,
                 session, now);
    }
    std::erase_if(m_processes, [](const auto& entry) { return entry.second.connections == 0; });
}

void ConsumerTracker::note(Process& process, const Session& session, Instant now)
{
    static const auto listen = sqlPattern(R"(^\s*LISTEN\b)");
    static const auto notify = sqlPattern(R"(^\s*(SELECT pg_notify|NOTIFY)\b)");
    static const auto insert = sqlPattern(R"(\bINSERT\s+INTO\b)");
    static const auto take = sqlPattern(R"(\bSKIP\s+LOCKED\b|^\s*(WITH\b.*)?\b(UPDATE\b|DELETE\b.*\bRETURNING\b))");

    ++process.connections;
    const QString& query = session.query;
    const Instant at = now - session.queryAge.value_or(0s);
    const bool hasChannel = !m_channel.isEmpty();
    const bool mentions = query.contains(m_mention);
    if (hasChannel && query.contains(listen) && query.contains(m_channel)) {
        process.listens = true;
    } else if ((mentions && query.contains(insert) && !query.contains("DELETE")) ||
               (hasChannel && query.contains(notify))) {
        process.enqueuedAt = std::max(at, process.enqueuedAt.value_or(at));
    } else if ((mentions && query.contains(take)) ||
               (!m_fetchCall.pattern().isEmpty() && query.contains(m_fetchCall))) {
        const Instant fetchedAt = session.state == u"active" ? now : at;
        // A statement that waits for a lock is one sighting, however often it is seen.
        if (!process.fetchedAt || at > *process.fetchedAt + 200ms) {
            ++process.fetchSightings;
            process.allSightingsThen = ++m_allSightings;
        }
        process.fetchedAt = std::max(fetchedAt, process.fetchedAt.value_or(fetchedAt));
    }
}

bool ConsumerTracker::hasSilentListener(Instant now) const
{
    return std::any_of(m_processes.begin(), m_processes.end(), [&](const auto& entry) {
        const Process& process = entry.second;
        return process.listens && process.enqueuedAt > now - 10s && !(process.fetchedAt > now - 2s);
    });
}

} // namespace qs
