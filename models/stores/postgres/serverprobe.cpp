#include "models/stores/postgres/serverprobe.h"

#include "models/db/sqltext.h"
#include "models/sample/format.h"
#include "models/stores/pace.h"

#include <QJsonArray>

namespace qs {

namespace {

constexpr int firstVersionWithSubxactCounts = 160000;

ServerInfo serverFromRow(const DbRow& row)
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

/// What a session holds back in this database, if anything.
std::optional<HorizonHolder> holderFromSession(const Session& session, const std::vector<Session>& all)
{
    // VACUUM shows an xmin that other vacuums ignore; a standby's feedback is listed on its own.
    if (session.isVacuum || session.isMonitor || session.backendType == u"walsender")
        return std::nullopt;
    qint64 age = std::max(session.xidAge.value_or(-1), session.xminAge.value_or(-1));
    if (!session.inThisDatabase) {
        // Another database's transaction id holds only through the snapshots here that inherit it.
        const bool inherited =
            session.xidAge && std::any_of(all.begin(), all.end(), [&](const Session& other) {
                return other.inThisDatabase && !other.isMonitor && !other.isVacuum && other.xminAge == session.xidAge;
            });
        age = inherited ? session.xidAge.value_or(-1) : -1;
    }
    if (age < 0)
        return std::nullopt;
    return HorizonHolder{.kind = session.state == u"active" ? HolderKind::Query : HolderKind::Transaction,
                         .name = say("pid %1", session.id.pid),
                         .xidAge = age,
                         .session = session};
}

} // namespace

bool ServerProbe::countsSubtransactions(int serverVersion) const
{
    return serverVersion >= firstVersionWithSubxactCounts && m_denied.filter("_backend_").isEmpty();
}

Statement ServerProbe::sessionsStatement(int serverVersion) const
{
    return {sqlFile("postgres/sessions",
                    {{"subtransactions", sqlFile(countsSubtransactions(serverVersion) ? "postgres/subtransactions_16"
                                                                                      : "postgres/subtransactions_13")},
                     {"blockers", m_denied.contains("pg_blocking_pids") ? "NULL::int[]" : "pg_blocking_pids(a.pid)"},
                     {"vacuuming", m_denied.contains("pg_stat_get_progress_info")
                                       ? "a.query ~* '^(autovacuum: )?VACUUM'"
                                       : "a.pid IN (SELECT pid FROM pg_stat_get_progress_info('VACUUM'))"}})};
}

bool ServerProbe::findDeniedFunctions(PgConnection& connection)
{
    QStringList denied;
    const auto answers = connection.readAll({{sqlFile("postgres/session_functions")}});
    for (const DbRow& row : answers.front().rows)
        denied << row.text("proname");
    return std::exchange(m_denied, denied) != denied;
}

static Session sessionFromRow(const DbRow& row)
{
    Session session{
        .id = {row.smallInteger("pid"), row.integer("started")},
        .database = row.text("datname"),
        .user = row.text("usename"),
        .application = row.text("application_name"),
        .address = row.text("address"),
        .backendType = row.text("backend_type"),
        .state = row.text("state"),
        .waitEvent = row.text("wait_event"),
        .query = withoutSecrets(row.text("query")),
        .inThisDatabase = row.flag("here"),
        .isMonitor = row.text("application_name") == u"queuescope",
        .isVacuum = row.flag("vacuuming"),
        .transactionAge = row.seconds("transaction_age"),
        .queryAge = row.seconds("query_age"),
        .xidAge = row.maybeInteger("xid_age"),
        .xminAge = row.maybeInteger("xmin_age"),
        .overflowed = row.flag("subxact_overflowed"),
    };
    if (!row.isNull("subxact_count"))
        session.subtransactions = row.smallInteger("subxact_count");
    for (const auto& pid : row.json("blocked_by").toArray())
        session.blockedBy.push_back(pid.toInt());
    return session;
}

static std::vector<Session> sessionsFromRows(const DbRows& rows)
{
    std::vector<Session> sessions;
    std::transform(rows.begin(), rows.end(), std::back_inserter(sessions), sessionFromRow);
    return sessions;
}

std::vector<Session> ServerProbe::readSessions(PgConnection& connection) const
{
    return sessionsFromRows(connection.read(sessionsStatement(connection.serverVersion())));
}

std::vector<Session> ServerProbe::readLastStatements(PgConnection& connection) const
{
    return sessionsFromRows(connection.read({sqlFile("postgres/last_statements"), {m_databaseOid}}));
}

QString ServerProbe::read(PgConnection& connection, Sample& sample)
{
    sample.serverHealth.emplace();
    const int version = connection.serverVersion();
    const auto answers = connection.readAll({{sqlFile("postgres/server")},
                                             sessionsStatement(version),
                                             {sqlFile("postgres/subtrans_traffic")},
                                             {sqlFile("postgres/prepared_transactions")},
                                             {sqlFile("postgres/replication_slots")},
                                             {sqlFile("postgres/standby_feedback")}});
    const Answer& server = answers[0];
    const Answer& sessionRows = answers[1];

    if (((sessionRows.error && sessionRows.error->isDenied()) || !m_denied.isEmpty()) &&
        findDeniedFunctions(connection))
        return read(connection, sample);
    if (m_denied.contains("pg_blocking_pids"))
        sample.blindSpots.push_back({"who blocks whom", "pg_blocking_pids is denied"});
    const std::vector<Session> sessions = sessionsFromRows(sessionRows.rows);
    if (sessionRows.error) {
        sample.serverHealth->sessions =
            decltype(sample.serverHealth->sessions)::unavailable(sessionRows.error->message());
        sample.blindSpots.push_back({"sessions", sessionRows.error->message()});
    } else {
        sample.serverHealth->sessions = decltype(sample.serverHealth->sessions)::exact(sessions);
    }
    readSubtransactions(answers[2], version, sample);
    readHorizon(sessionRows,
                {{HolderKind::PreparedTransaction, answers[3]},
                 {HolderKind::ReplicationSlot, answers[4]},
                 {HolderKind::StandbyFeedback, answers[5]}},
                sample);

    if (server.error) {
        sample.server = Reading<ServerInfo>::unavailable(server.error->message());
        sample.blindSpots.push_back({"server settings", server.error->message()});
        return {};
    }
    const DbRow& row = server.rows.at(0);
    ServerInfo info = serverFromRow(row);
    if (m_cluster.isEmpty()) {
        // Some managed servers deny the cluster's identifier.
        const Answer cluster = connection.readAll({{sqlFile("postgres/cluster_identity")}}).front();
        const auto options = connection.effectiveOptions();
        m_cluster = cluster.rows.empty() ? options["host"] + ':' + options["port"] : cluster.rows[0].text("identity");
    }
    m_databaseOid = row.text("database_oid");
    info.identity = say("%1/%2", m_cluster, m_databaseOid);
    const Rate ids = m_recentIds.add(row.integer("next_xid"), steadyNow());
    const Rate accesses =
        answers[2].rows.empty() ? Rate() : m_recentAccesses.add(answers[2].rows[0].integer("accesses"), steadyNow());
    if (ids.isKnown() && accesses.isKnown())
        sample.serverHealth->subtransactions.accessesPerTransaction =
            Rate::estimate(accesses.value() / std::max(ids.value(), 1.0));
    for (const Session& session : sessions)
        info.autovacuumWorkersBusy += session.backendType == u"autovacuum worker" ? 1 : 0;
    if (info.isStandby) {
        const auto lag = row.seconds("replay_lag");
        sample.blindSpots.push_back(
            {"the primary's sessions, locks and xmin horizon",
             "this is a standby; those shown are its own" +
                 (lag > 5s ? say(", and its jobs are as the primary had them %1 ago", formatDuration(lag.value_or(0s)))
                           : "")});
    }
    if (!info.seesAllSessions) {
        sample.blindSpots.push_back({"other roles' queries, states and vacuum progress", "needs pg_monitor",
                                     say("GRANT pg_monitor TO %1;", info.role)});
    }
    sample.server = Reading<ServerInfo>::exact(info);
    return row.text("epoch");
}

void ServerProbe::readSubtransactions(const Answer& traffic, int version, Sample& sample)
{
    Subtransactions& out = sample.serverHealth->subtransactions;
    if (traffic.rows.empty()) {
        const QString why = traffic.error ? traffic.error->message() : "pg_stat_slru has no row for it";
        out.slruAccesses = out.slruDiskReads = Rate::unavailable(why);
        sample.blindSpots.push_back({"pg_subtrans traffic", why});
    } else {
        out.slruAccesses = m_slruAccesses.add(traffic.rows[0].integer("accesses"), steadyNow());
        out.slruDiskReads = m_slruDiskReads.add(traffic.rows[0].integer("disk_reads"), steadyNow());
    }

    if (!countsSubtransactions(version) || !sample.serverHealth->sessions.isKnown()) {
        const QString why = !sample.serverHealth->sessions.isKnown()  ? sample.serverHealth->sessions.reason()
                            : version < firstVersionWithSubxactCounts ? "needs PostgreSQL 16"
                                                                      : "their function is denied";
        out.deepest = Count::unavailable(why);
        out.overflowed = decltype(out.overflowed)::unavailable(why);
        sample.blindSpots.push_back({"subtransaction counts", why});
        return;
    }
    int deepest = 0;
    std::vector<Session> overflowed;
    for (const Session& session : sample.serverHealth->sessions.value()) {
        deepest = std::max(deepest, session.subtransactions.value_or(0));
        if (session.overflowed)
            overflowed.push_back(session);
    }
    // The server stops counting at the limit.
    out.deepest = overflowed.empty() ? Count::exact(deepest) : Count::atLeast(subtransactionLimit + 1);
    out.overflowed = decltype(out.overflowed)::exact(overflowed);
}

void ServerProbe::readHorizon(const Answer& sessions, const std::vector<std::pair<HolderKind, Answer>>& others,
                              Sample& sample)
{
    if (!sample.serverHealth->sessions.isKnown()) {
        sample.serverHealth->horizon = Reading<Horizon>::unavailable(sample.serverHealth->sessions.reason());
        return;
    }
    QHash<QString, Seconds> heldSince;
    const auto seenFor = [&, now = steadyNow()](const QString& key) {
        return now - (heldSince[key] = m_heldSince.value(key, now));
    };

    Horizon horizon;
    const std::vector<Session>& all = sample.serverHealth->sessions.value();
    for (size_t i = 0; i < all.size(); ++i) {
        auto holder = holderFromSession(all[i], all);
        if (!holder)
            continue;
        const DbRow& row = sessions.rows[i];
        const QString xid = row.text(row.isNull("backend_xid") ? "backend_xmin" : "backend_xid");
        // Without pg_monitor, a busy session that keeps inheriting an old xmin looks like its holder.
        const bool inherits = !all[i].xidAge && std::any_of(all.begin(), all.end(), [&](const Session& other) {
            return other.xidAge == all[i].xminAge;
        });
        holder->heldFor = all[i].transactionAge.value_or(inherits ? 0s : seenFor(holder->name + '/' + xid));
        horizon.holders.push_back(*holder);
    }
    Quality quality = Quality::Exact;
    for (const auto& [kind, answer] : others) {
        if (answer.error) {
            quality = Quality::AtLeast;
            sample.blindSpots.push_back({"some holders of the xmin horizon", answer.error->message()});
        }
        for (const DbRow& row : answer.rows) {
            const Seconds seen = seenFor(row.text("name") + '/' + row.text("xid"));
            horizon.holders.push_back(
                {kind, row.text("name"), row.integer("xid_age"), row.seconds("held_for").value_or(seen)});
        }
    }
    std::sort(horizon.holders.begin(), horizon.holders.end(), [](const HorizonHolder& a, const HorizonHolder& b) {
        // Among equals the id's owner comes first: the others only inherited its age.
        return std::tuple(a.xidAge, a.ownsId(), a.heldFor) > std::tuple(b.xidAge, b.ownsId(), b.heldFor);
    });
    sample.serverHealth->horizon = {horizon, quality};
    m_heldSince = heldSince;
}

} // namespace qs
