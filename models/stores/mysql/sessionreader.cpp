#include "models/stores/mysql/sessionreader.h"

#include "models/figures/format.h"
#include "models/stores/sql/dialect.h"
#include "models/text/sqltext.h"
#include "models/text/statementtext.h"

#include <QRegularExpression>

namespace qs {

namespace {

constexpr QStringView rowLockWait = u"Lock: row";
constexpr QStringView metadataLockWait = u"Lock: metadata";

Session mySqlSessionOf(const DbRow& row)
{
    const QString command = row.text("command");
    const bool isIdle = command == u"Sleep";
    const bool isClient =
        (isIdle || command == u"Query" || command == u"Execute") && row.text("user") != u"system user";
    return {.id = {row.smallInteger("id")},
            .database = row.text("db"),
            .user = row.text("user"),
            .address = row.text("host"),
            .backendType = isClient ? "client backend" : command,
            .state = !isIdle                   ? "active"
                     : row.isNull("trx_state") ? "idle"
                                               : "idle in transaction",
            .waitEvent = row.text("trx_state") == u"LOCK WAIT"                     ? rowLockWait.toString()
                         : row.text("state") == u"Waiting for table metadata lock" ? metadataLockWait.toString()
                                                                                   : QString(),
            .query = withoutLiterals(row.text("query"), Quoting::Backticks),
            .inThisDatabase = row.flag("in_this_database"),
            .isMonitor = row.flag("is_monitor"),
            .transactionAge = row.seconds("transaction_age"),
            .queryAge = isIdle ? std::nullopt : row.seconds("time")};
}

/// A refused statement costs MySQL a round trip, and privileges seldom change.
void restAfterRefusal(Pacer& query)
{
    query.shortestGap = query.failure().isEmpty() || query.timedOut() ? 0s : 1min;
}

} // namespace

MySqlSessionReader::Activity MySqlSessionReader::parseActivity(const Reply& reply, bool isMariaDb)
{
    Activity activity;
    std::vector<std::pair<Seconds, int>> snapshots;
    for (const DbRow& row : reply.rows(0)) {
        const Session& session = activity.sessions.emplace_back(mySqlSessionOf(row));
        // Under READ COMMITTED a snapshot lasts for one statement, but MariaDB also keeps its history for any writer.
        const bool holdsThroughout =
            !row.text("isolation").startsWith("READ ") || (isMariaDb && row.integer("rows_modified") > 0);
        const auto held = holdsThroughout ? session.transactionAge : session.queryAge;
        if (held && session.transactionAge && !session.isMonitor && held >= *session.transactionAge / 2)
            snapshots.emplace_back(*held, session.id.pid);
    }
    std::ranges::sort(snapshots, std::greater());
    for (const auto& snapshot : snapshots)
        activity.undo.holders.push_back(snapshot.second);
    if (reply.rows(1).empty())
        throw SqlError("the server does not show the length of its undo history");
    activity.undo.length = reply.rows(1).front().integer("length");
    return activity;
}

void MySqlSessionReader::prepare(Round& round, bool isMariaDb, bool isTableLocked)
{
    for (Pacer* query : std::initializer_list<Pacer*>{&m_activity, &m_rowWaits, &m_metadataLocks})
        restAfterRefusal(*query);
    const Changes always{.isUrgent = !round.urgentTables.isEmpty()};
    m_activity.offer(round, always, [isMariaDb] {
        return Query<Activity>{{{{sqlFile("mysql/evidence/sessions")}, {sqlFile("mysql/undo_history")}}},
                               [isMariaDb](const Reply& reply) { return parseActivity(reply, isMariaDb); }};
    });
    if (!m_activity.ranIn(round) || !m_activity.answer().isKnown())
        return;
    const auto someoneWaits = [this](QStringView event) {
        return std::ranges::any_of(m_activity.answer()->sessions,
                                   [event](const Session& each) { return each.waitEvent == event && !each.isMonitor; });
    };
    if (someoneWaits(rowLockWait)) {
        m_rowWaits.offer(round, always, [isMariaDb] {
            return rowsQuery({sqlFile(isMariaDb ? "mysql/row_waits_mariadb" : "mysql/row_waits")});
        });
    }
    if (isTableLocked || someoneWaits(metadataLockWait))
        m_metadataLocks.offer(round, always, [] { return rowsQuery({sqlFile("mysql/metadata_locks")}); });
}

std::vector<MetadataLock> MySqlSessionReader::metadataLocks() const
{
    std::vector<MetadataLock> locks;
    for (const DbRow& row : m_metadataLocks.answer().valueOr({}))
        locks.push_back({row.smallInteger("id"), row.text("table_name"), row.text("lock_type"), row.flag("granted")});
    return locks;
}

std::vector<int> MySqlSessionReader::blockersOf(const Session& session, const std::vector<MetadataLock>& locks) const
{
    std::vector<int> blockers;
    if (session.waitEvent == rowLockWait && m_rowWaits.answer().isKnown()) {
        for (const DbRow& row : m_rowWaits.answer().value()) {
            if (row.smallInteger("waiter") == session.id.pid)
                blockers.push_back(row.smallInteger("blocker"));
        }
    } else if (session.waitEvent == metadataLockWait) {
        const auto isItsRequest = [&](const MetadataLock& each) {
            return each.pid == session.id.pid && !each.isGranted;
        };
        if (const auto request = std::ranges::find_if(locks, isItsRequest); request != locks.end())
            blockers = qs::blockersOf(*request, locks);
    }
    return blockers;
}

void MySqlSessionReader::complete(Sample& sample, Instant now) const
{
    ServerHealth& health = sample.serverHealth.value();
    const Reading<Activity>& activity = m_activity.answer();
    if (!activity.isKnown() || now - activity.readAt() > 1min) {
        const QString why = activity.isKnown() ? "they have not been read lately" : activity.reason();
        health.sessions = decltype(health.sessions)::unavailable(why);
        health.undoHistory = Reading<UndoHistory>::unavailable(why);
        const QString account = sample.server.valueOr({}).role;
        BlindSpot spot{"sessions and locks", why};
        if (m_activity.failedWith(ErrorKind::Denied)) {
            spot.why = "permission denied";
            spot.grant =
                say("GRANT PROCESS ON *.* TO %1@%2;", quoteIdentifier(Dialect::MySql, account.section('@', 0, -2)),
                    quoteIdentifier(Dialect::MySql, account.section('@', -1)));
        }
        if (activity.isKnown() || m_activity.keepsFailing())
            sample.blindSpots.push_back(spot.preventing("lock-blocked"));
        return;
    }

    std::vector<Session> sessions = activity->sessions;
    std::erase_if(sessions, std::mem_fn(&Session::isMonitor));
    // They come oldest first, and the oldest transaction in the way is the one to name.
    QHash<int, size_t> places;
    for (size_t i = 0; i < sessions.size(); ++i)
        places[sessions[i].id.pid] = i;
    const auto presentOldestFirst = [&places](std::vector<int> pids) {
        std::erase_if(pids, [&](int pid) { return !places.contains(pid); });
        std::ranges::sort(pids, {}, [&](int pid) { return places[pid]; });
        return pids;
    };
    const std::vector<MetadataLock> locks = metadataLocks();
    for (Session& session : sessions)
        session.blockedBy = presentOldestFirst(blockersOf(session, locks));
    for (TableStats& table : sample.tables) {
        const QRegularExpression naming("\\b" + QRegularExpression::escape(table.name) + "\\b");
        for (const Session& session : sessions) {
            if (session.inThisDatabase && session.query.contains(naming))
                table.sessionPids.push_back(session.id.pid);
        }
        if (table.isLocked)
            table.lockHolders = presentOldestFirst(qs::blockersOf({0, table.name, "SHARED_READ"}, locks));
    }
    health.sessions = {std::move(sessions), Quality::Exact, activity.readAt()};
    health.undoHistory = {activity->undo, Quality::Exact, activity.readAt()};
}

} // namespace qs
