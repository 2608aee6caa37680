#include "models/stores/sql/explaining/activitymeter.h"

#include "models/figures/format.h"
#include "models/text/sqltext.h"
#include "models/text/statementtext.h"

namespace qs {

namespace {

bool isOtherClient(const Session& session)
{
    return session.inThisDatabase && !session.isMonitor && session.backendType == u"client backend";
}

QString clientNameOf(const Session& session)
{
    static const QRegularExpression port(R"((?<=[^:]):\d+$)");
    const QString who = session.application.isEmpty() ? session.user : session.application;
    const QString host = QString(session.address).remove(port);
    return host.isEmpty() || host == u"local" || host == u"localhost" || host == u"127.0.0.1"
               ? who
               : say("%1 at %2", who, host);
}

QString shortened(const QString& statement, qsizetype longestStatement = 220)
{
    const QString line = statement.simplified();
    return line.size() > longestStatement ? line.left(longestStatement) + "…" : line;
}

/// The pid at the root of a session's wait; its own if it waits for none.
int rootOf(const Session& session, const QHash<int, const Session*>& byPid)
{
    int root = session.id.pid;
    for (int steps = 0; byPid.contains(root) && !byPid[root]->blockedBy.empty() && steps < 50; ++steps)
        root = byPid[root]->blockedBy.front();
    return root;
}

QString describeBlocker(const Session& root)
{
    return say("pid %1 (%2, %3)%4", root.id.pid, clientNameOf(root),
               root.state == u"active" && !root.waitEvent.isEmpty() ? "waiting for " + root.waitEvent : root.state,
               root.query.isEmpty() ? QString() : say(", whose last statement is `%1`", shortened(root.query, 110)));
}

} // namespace

void ActivityMeter::follow(const std::vector<QueueTable>& tables)
{
    m_tables.clear();
    m_statements.clear();
    m_statementsByKey.clear();
    for (const QueueTable& table : tables) {
        QStringList names{QRegularExpression::escape(table.bareName)};
        for (const Partition& partition : table.partitions)
            names << QRegularExpression::escape(partition.bareName);
        // A schema that is not the default one is the library's own, with its functions.
        const QString schema = QRegularExpression::escape(QString(table.schema).remove('"'));
        const bool ownsSchema = table.name.contains('.') && table.schema != u"public";
        const QString mention =
            ownsSchema ? say(R"re(\b%1"?\.(?:"?(?:%2)\b|"?\w+"?\s*\())re", schema, names.join('|'))
                       : say(R"re((?:FROM|INTO|UPDATE|JOIN)\s+(?:\S+\.)?["`]?(?:%1)\b)re", names.join('|'));
        m_tables.push_back({table.mainTable, sqlPattern(mention), sqlPattern(table.layout.fetch.statement.text)});
    }
}

SessionWork ActivityMeter::classified(const QString& statement)
{
    static const auto fetches =
        sqlPattern(R"(\bSKIP\s+LOCKED\b|\bUPDATE\b.*\bORDER\s+BY\b|\bORDER\s+BY\b.*\bFOR\s+UPDATE\b)");
    static const auto enqueues =
        sqlPattern(R"(^(?!.*\bDELETE\b).*\bINSERT\s+INTO\b|\.\w*(add_job|send|enqueue|defer)\w*\s*\()");
    if (const auto known = m_statements.constFind(statement); known != m_statements.constEnd())
        return *known;
    if (m_statements.size() > 2000) {
        m_statements.clear();
        m_statementsByKey.clear();
    }
    m_statementsByKey[statementKey(statement)] = statement;
    SessionWork work{.statement = shortened(statement)};
    for (const Known& table : m_tables) {
        const bool callsFetch = !table.fetchCall.pattern().isEmpty() && statement.contains(table.fetchCall);
        if (!callsFetch && !statement.contains(table.mention))
            continue;
        work.table = table.table;
        work.purpose = callsFetch || statement.contains(fetches) ? SessionWork::Fetch
                       : statement.contains(enqueues)            ? SessionWork::Enqueue
                                                                 : SessionWork::Bookkeeping;
        break;
    }
    return m_statements[statement] = work;
}

std::optional<SessionWork> ActivityMeter::seenAs(const QString& key) const
{
    return m_statementsByKey.contains(key) ? std::optional(m_statements[m_statementsByKey[key]]) : std::nullopt;
}

void ActivityMeter::noteClients(const std::vector<Session>& sessions, Instant at)
{
    constexpr size_t mostClients = 200;
    std::map<QString, QSet<int>> pids;
    for (const Session& session : sessions) {
        if (isOtherClient(session))
            pids[clientNameOf(session)] << session.id.pid;
    }
    for (auto& entry : m_clients)
        entry.second.client.connections = 0;
    for (const auto& [name, own] : pids) {
        if (m_clients.size() >= mostClients && !m_clients.contains(name))
            continue;
        Seen& seen = m_clients[name];
        seen.client.restarts += !seen.pids.isEmpty() && !seen.pids.intersects(own) ? 1 : 0;
        seen.client.name = name;
        seen.client.connections = static_cast<int>(own.size());
        seen.pids = own;
        seen.lastAt = at;
    }
    std::erase_if(m_clients, [&](const auto& entry) {
        return at - entry.second.lastAt > (entry.second.client.isWorker ? 30min : 1min);
    });
}

void ActivityMeter::add(const std::vector<Session>& sessions, bool isWhole, Instant at)
{
    ++m_samples;
    if (isWhole)
        noteClients(sessions, at);
    QHash<int, Instant> blockingSince;
    QHash<int, const Session*> byPid;
    for (const Session& session : sessions)
        byPid[session.id.pid] = &session;
    for (const Session& session : sessions) {
        if (!isOtherClient(session))
            continue;
        SessionWork work = classified(session.query);
        work.client = clientNameOf(session);
        if (const auto seen = m_clients.find(work.client);
            seen != m_clients.end() && work.purpose == SessionWork::Fetch)
            seen->second.client.isWorker = true;
        if (session.state.isEmpty() || session.state == u"idle")
            continue;
        work.wait = session.state == u"active" ? session.waitEvent : session.state;
        SessionWork& sum = m_work.try_emplace({work.client, work.statement, work.wait}, work).first->second;
        sum.sessions += 1;
        sum.longest = std::max(sum.longest, session.queryAge.value_or(0s));
        const int root = rootOf(session, byPid);
        if (root == session.id.pid)
            continue;
        blockingSince[root] = m_blockingSince.value(root, at);
        // Sessions of one client that take turns at a lock are each in the way for a moment, and none is to blame.
        if (!byPid.contains(root))
            sum.blocker = say("pid %1", root);
        else if (clientNameOf(*byPid[root]) != work.client || at - blockingSince[root] >= 10s)
            sum.blocker = describeBlocker(*byPid[root]);
    }
    m_blockingSince = blockingSince;
}

SessionActivity ActivityMeter::take()
{
    constexpr size_t mostKept = 20;
    SessionActivity activity{std::exchange(m_samples, 0)};
    for (const auto& entry : std::exchange(m_work, {}))
        activity.work.emplace_back(entry.second).sessions /= activity.samples;
    std::ranges::stable_sort(activity.work, std::greater(), &SessionWork::sessions);
    activity.work.resize(std::min(activity.work.size(), mostKept));
    for (const auto& entry : m_clients)
        activity.clients.push_back(entry.second.client);
    return activity;
}

} // namespace qs
