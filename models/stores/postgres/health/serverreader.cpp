#include "models/stores/postgres/health/serverreader.h"

#include "models/figures/format.h"
#include "models/text/sqltext.h"

namespace qs {

static ServerInfo serverFromRow(const DbRow& row)
{
    return {

        .version = row.text("version"),
        .database = row.text("database"),

        .role = row.text("role"),
        .isStandby = row.flag("standby"),
        .seesAllSessions = row.flag("sees_all"),
        .keepsCounters = row.flag("track_counts"),
        .autovacuumOn = row.flag("autovacuum"),
        .autovacuumNap = row.seconds("nap").value_or(0s),
        .autovacuumWorkers = row.smallInteger("autovacuum_workers"),
        .connectionSlots = row.smallInteger("connection_slots"),
    };
}

bool ServerReader::prepare(Round& round, const Statement& changeCounters)
{
    if (m_readInPoll == round.poll)
        return true;
    std::map<QString, Statement> statements{{"sessions", m_sessions.statement()}, {"change_counters", changeCounters}};
    QStringList files{"server",
                      "snapshot",
                      "counters_epoch",
                      "subtrans_traffic",
                      "prepared_transactions",
                      "replication_slots",
                      "standby_feedback"};
    if (m_readInPoll < 0)
        files << "cluster_identity";
    if (m_readInPoll < 0 || !m_sessions.denied.isEmpty() || m_answers["sessions"].error)
        files << "session_functions";
    if (const DbRows& server = m_answers["server"].rows; !server.empty() && server.front().flag("standby"))
        files << StandbyTracker::statementFiles();
    if (m_readsOpenIds)
        files << "subtransactions_open";
    for (const QString& file : std::as_const(files))
        statements[file] = {sqlFile("postgres/" + file)};
    if (!m_answers.offer(round, statements))
        return false;

    const Answer& functions = m_answers["session_functions"];
    if (const QStringList denied = functions.error ? QStringList() : functions.texts();
        std::exchange(m_sessions.denied, denied) != denied) {
        m_answers.retry("sessions");
        return prepare(round, changeCounters);
    }
    m_readInPoll = round.poll;
    understand(m_answers.readAt());
    return true;
}

void ServerReader::understand(Instant at)
{
    m_sample = {.serverHealth = ServerHealth()};
    const auto lose = [&](const QString& what, const Answer& answer, const QString& prevents = {}) {
        if (answer.error)
            m_sample.blindSpots.push_back({.what = what, .why = answer.error->message(), .prevents = prevents});
        return answer.error.has_value();
    };
    understandServer(at);
    understandStandby(at);
    lose("server settings", m_answers["server"], "standby-behind");
    lose("whether the server's counters were reset", m_answers["counters_epoch"]);

    ServerHealth& health = *m_sample.serverHealth;
    if (m_sessions.denied.contains("pg_blocking_pids"))
        m_sample.blindSpots.push_back(
            {.what = "who blocks whom", .why = "pg_blocking_pids is denied", .prevents = "lock-blocked"});
    const Answer& sessions = m_answers["sessions"];
    health.sessions = lose("sessions", sessions, "lock-blocked")
                          ? decltype(health.sessions)::unavailable(sessions.error->message())
                          : decltype(health.sessions)(SessionList::fromRows(sessions.rows), Quality::Exact, at);
    understandTraffic(at);
    understandSubtransactions(at);
    health.horizon = m_horizon.update(health.sessions, sessions.rows,
                                      {{HolderKind::PreparedTransaction, m_answers["prepared_transactions"]},
                                       {HolderKind::ReplicationSlot, m_answers["replication_slots"]},
                                       {HolderKind::StandbyFeedback, m_answers["standby_feedback"]}},
                                      m_sample.blindSpots);

    // A standby's snapshot does not list the transactions under way, so it proves nothing.
    const DbRows& snapshot = m_answers["snapshot"].rows;
    const bool provesNothing = snapshot.empty() || !m_sample.server.isKnown() || m_sample.server->isStandby;
    const QString text = provesNothing ? QString() : snapshot.front().text("snapshot");
    m_sawCommits = std::exchange(m_snapshot, text) != text || provesNothing;
    m_commits += m_sawCommits ? 1 : 0;
}

void ServerReader::understandServer(Instant at)
{
    const Answer& server = m_answers["server"];
    if (server.error) {
        m_sample.server = Reading<ServerInfo>::unavailable(server.error->message());
        return;
    }
    const DbRow& row = server.rows.at(0);
    ServerInfo info = serverFromRow(row);
    // Some managed servers deny the cluster's identifier.
    for (const DbRow& cluster : m_answers["cluster_identity"].rows)
        m_cluster = cluster.text("identity");
    m_databaseOid = row.text("database_oid");
    info.identity = say("%1/%2", m_cluster, m_databaseOid);
    for (const DbRow& session : m_answers["sessions"].rows)
        info.autovacuumWorkersBusy += session.text("backend_type") == u"autovacuum worker" ? 1 : 0;
    m_vacuumDefaults = {row.number("vacuum_base").value_or(0), row.number("vacuum_scale").value_or(0),
                        row.number("vacuum_cap").value_or(-1)};

    const DbRows& started = m_answers["counters_epoch"].rows;
    const QString epoch = row.text("standby") + (started.empty() ? QString() : started.front().text("epoch"));
    if (const QString before = std::exchange(m_countersEpoch, epoch); !before.isEmpty() && before != epoch) {
        ++m_epoch;
        m_meters = {};
    }
    if (!info.seesAllSessions) {
        const BlindSpot spot{"other roles' queries, states and vacuum progress", "needs pg_monitor",
                             say("GRANT pg_monitor TO %1;", info.role)};
        // Nor does it show that a standby's primary has gone silent.
        m_sample.blindSpots.push_back(spot.preventing("standby-behind", info.isStandby));
    }
    m_sample.server = {info, Quality::Exact, at};
}

void ServerReader::understandStandby(Instant at)
{
    Reading<Replay>& replay = m_sample.serverHealth.value().replay;
    if (!m_sample.server.isKnown()) {
        replay = Reading<Replay>::unavailable(m_sample.server.reason());
        return;
    }
    if (!m_sample.server->isStandby) {
        m_standby = {};
        replay = Reading<Replay>::notApplicable("this server is not a standby");
        return;
    }
    replay = {m_standby.update(m_answers, at, m_sample.blindSpots), Quality::Exact, at};
    m_sample.whyJobsAreOld = whyJobsAreOld(replay.value());
    const Age& lag = replay->lag;
    // Without a lag it is only too early to tell.
    if (!m_sample.whyJobsAreOld.isEmpty() && lag.isKnown())
        m_sample.blindSpots.push_back(
            {.what = "the jobs as they are now", .why = m_sample.whyJobsAreOld, .prevents = "backlog-age"});
    m_sample.blindSpots.push_back(
        {"the primary's sessions, locks and xmin horizon",
         "this is a standby; those shown are its own" +
             (lag.ifKnown() > 5s ? say(", and its jobs are as the primary had them %1 ago", formatReading(lag)) : "")});
}

void ServerReader::understandTraffic(Instant at)
{
    Subtransactions& out = m_sample.serverHealth.value().subtransactions;
    const Answer& traffic = m_answers["subtrans_traffic"];
    if (traffic.rows.empty()) {
        const QString why = traffic.error ? traffic.error->message() : "pg_stat_slru has no row for it";
        out.slruAccesses = out.slruDiskReads = Rate::unavailable(why);
        return m_sample.blindSpots.push_back({"pg_subtrans traffic", why});
    }
    const DbRow& row = traffic.rows.front();
    out.slruAccesses = m_meters.accesses.add(row.integer("accesses"), at);
    out.slruDiskReads = m_meters.diskReads.add(row.integer("disk_reads"), at);
    const Rate accesses = m_meters.recentAccesses.add(row.integer("accesses"), at);
    for (const DbRow& snapshot : m_answers["snapshot"].rows) {
        const Rate ids = m_meters.recentIds.add(snapshot.integer("next_xid"), at);
        if (ids.isKnown() && accesses.isKnown())
            out.accessesPerTransaction = {accesses.value() / std::max(ids.value(), 1.0), Quality::Estimate, at};
    }
}

void ServerReader::understandSubtransactions(Instant at)
{
    const auto& sessions = m_sample.health().sessions;
    Subtransactions& out = m_sample.serverHealth.value().subtransactions;
    std::vector<Session> overflowed = std::exchange(m_glimpsedOverflow, {});
    m_huntsOverflow = false;
    if (!m_sessions.countsSubtransactions() || !sessions.isKnown()) {
        const QString why = !sessions.isKnown()                 ? sessions.reason()
                            : m_sessions.serverVersion < 160000 ? "needs PostgreSQL 16"
                                                                : "their function is denied";
        out.deepest = boundOfSubtransactions(at).value_or(Count::unavailable(why));
        out.overflowed = decltype(out.overflowed)::unavailable(why);
        return m_sample.blindSpots.push_back(
            {"subtransaction counts", why, {}, sessions.isKnown() && m_sessions.serverVersion < 160000});
    }

    int deepest = 0;
    if (std::any_of(sessions->begin(), sessions->end(), std::mem_fn(&Session::overflowed)))
        overflowed.clear();
    for (const Session& session : sessions.value()) {
        deepest = std::max(deepest, session.subtransactions.value_or(0));
        if (session.overflowed)
            overflowed.push_back(session);
    }
    // The server stops counting at the limit.
    out.deepest =
        overflowed.empty() ? Count(deepest, Quality::Exact, at) : Count(subtransactionLimit + 1, Quality::AtLeast, at);
    out.overflowed = {overflowed, Quality::Exact, at};
    // Traffic shows savepoints, not overflow. Whether there is one takes a closer look.
    m_huntsOverflow = out.slruAccesses.isKnown() && out.slruAccesses.value() >= subtransactionLimit / 2.0;
}

std::optional<Count> ServerReader::boundOfSubtransactions(Instant at)
{
    // It looks up 1,500 ids, so only while the traffic suggests an overflow.
    const bool isSuspected = m_sample.health().subtransactions.slruAccesses.ifKnown() >= 3000 &&
                             m_sample.server.isKnown() && !m_sample.server->isStandby;
    if (std::exchange(m_readsOpenIds, isSuspected)) {
        for (const DbRow& row : m_answers["subtransactions_open"].rows) {
            if (row.integer("deepest") > subtransactionLimit)
                m_deepestByIds = {row.integer("deepest"), Quality::AtLeast, at};
        }
    }
    // An overflow is often briefer than a poll.
    return m_deepestByIds.isKnown() && at - m_deepestByIds.readAt() < 10s ? std::optional(m_deepestByIds)
                                                                          : std::nullopt;
}

Query<std::vector<Session>> ServerReader::sessionSampleQuery(bool withIdle)
{
    const Statement statement =
        m_huntsOverflow ? m_sessions.statement()
                        : Statement{sqlFile("postgres/session_sample", {{"blockers", m_sessions.blockersSql()}}),
                                    {m_databaseOid, withIdle ? "true" : "false"}};
    return {{{statement}}, [this](const Reply& reply) {
                std::vector<Session> sessions = SessionList::fromRows(reply.rows());
                std::copy_if(sessions.begin(), sessions.end(), std::back_inserter(m_glimpsedOverflow),
                             std::mem_fn(&Session::overflowed));
                m_huntsOverflow = m_huntsOverflow && m_glimpsedOverflow.empty();
                return sessions;
            }};
}

} // namespace qs
