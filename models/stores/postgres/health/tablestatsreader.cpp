#include "models/stores/postgres/health/tablestatsreader.h"

namespace qs {

namespace {

/// pg_locks can be long and is read under the lock manager's own locks, so it is asked only when there is a suspect.
bool mayHoldLock(const Sample& sample)
{
    const ServerHealth& health = sample.health();
    if (!health.sessions.isKnown() || !sample.server.isKnown() || sample.server->isStandby ||
        !sample.server->seesAllSessions)
        return true;
    const auto isPrepared = [](const HorizonHolder& holder) { return holder.kind == HolderKind::PreparedTransaction; };
    return std::any_of(health.horizon->holders.begin(), health.horizon->holders.end(), isPrepared) ||
           std::any_of(health.sessions->begin(), health.sessions->end(), [](const Session& session) {
               return session.inThisDatabase && !session.isMonitor &&
                      (session.transactionAge > 200ms || session.query.contains("LOCK ", Qt::CaseInsensitive) ||
                       !session.blockedBy.empty());
           });
}

/// A job is updated to claim it and again to finish it, or deleted instead. Where finished jobs stay, deletes are only
/// housekeeping.
Rate jobsOutOf(const TableStats& table, const JobColumns& jobs)
{
    if (!table.updates.isKnown() || !table.deletes.isKnown())
        return table.updates.isKnown() ? table.deletes : table.updates;
    const double byUpdates = table.updates.value() / (jobs.running ? 2 : 1);
    return {std::max(byUpdates, jobs.finishedAt && jobs.finished ? 0 : table.deletes.value()), Quality::Estimate,
            table.updates.readAt()};
}

} // namespace

void TableStatsReader::plan(const Round& round, const std::vector<QueueTable>& tables, const ServerReader& server,
                            const ChangeTracker& changes)
{
    std::vector<RelationId> changed;
    QHash<RelationId, Counters> kept;
    for (const QueueTable& table : tables) {
        for (const Partition& partition : table.partitions) {
            Counters& counters = kept[partition.oid] = m_counters.value(partition.oid);
            const auto mark = changes.markOf(partition.oid);
            // Pruning removes dead tuples without moving any mark.
            if (std::exchange(counters.mark, mark) != mark || !mark || !m_countersError.isEmpty() ||
                round.now - counters.readAt > 1min)
                changed.push_back(partition.oid);
        }
    }
    m_counters = kept;
    m_meters.removeIf([&](QHash<RelationId, Meters>::iterator entry) {
        return entry->partitions.empty() || !kept.contains(entry->partitions.front());
    });

    m_statements.clear();
    if (!changed.empty())
        m_statements["counters"] = {sqlFile("postgres/table_statistics"), {oidArray(changed)}};
    const auto& sessions = server.sample().health().sessions;
    if (!m_progressError || !sessions.isKnown() ||
        std::any_of(sessions->begin(), sessions->end(), std::mem_fn(&Session::isVacuum)))
        m_statements["progress"] = {sqlFile("postgres/vacuum_progress")};
    if (mayHoldLock(server.sample()) && !server.databaseOid().isEmpty())
        m_statements["locks"] = {sqlFile("postgres/lock_holders"), {server.databaseOid()}};
    m_answers.retry("counters");
    m_isUnderstood = false;
}

bool TableStatsReader::prepare(Round& round, const std::vector<QueueTable>& tables, const ServerReader& server,
                               const ChangeTracker& changes)
{
    if (std::exchange(m_plannedInPoll, round.poll) != round.poll)
        plan(round, tables, server, changes);
    if (!m_answers.offer(round, m_statements))
        return false;
    if (std::exchange(m_isUnderstood, true))
        return true;

    const Answer& counters = m_answers["counters"];
    m_countersError = counters.error ? counters.error->message() : QString();
    for (const DbRow& row : counters.rows) {
        Counters& own = m_counters[static_cast<RelationId>(row.integer("oid"))];
        own.row = row;
        own.readAt = m_answers.readAt();
    }
    if (const auto& error = m_answers["progress"].error; m_statements.contains("progress"))
        m_progressError = error ? error->message() : QString();
    return true;
}

/// The counters read zero in these cases, which must not pass for a clean table.
QString TableStatsReader::whyNoCounters(const ServerReader& server) const
{
    const Reading<ServerInfo>& info = server.sample().server;
    if (!m_countersError.isEmpty())
        return m_countersError;
    if (!info.isKnown())
        return info.reason();
    if (info->isStandby)
        return "this is a standby; they belong to the primary";
    return info->keepsCounters ? QString() : "track_counts is off";
}

void TableStatsReader::addBlindSpots(const ServerReader& server, std::vector<BlindSpot>& blindSpots) const
{
    if (const QString why = whyNoCounters(server); !why.isEmpty())
        blindSpots.push_back({"dead tuples, vacuum and table counters", why});
    if (const QString why = m_progressError.value_or(QString()); !why.isEmpty())
        blindSpots.push_back({"vacuum progress", why});
    if (const auto& error = m_answers["locks"].error)
        blindSpots.push_back({"who holds a table's lock", error->message()});
}

std::vector<int> TableStatsReader::lockHolders(const QueueTable& table) const
{
    std::vector<int> pids;
    for (const DbRow& row : m_answers["locks"].rows) {
        const auto isLocked = [relation = row.integer("relation")](const auto& each) { return each.oid == relation; };
        const int pid = row.smallInteger("pid");
        if ((isLocked(table) || std::any_of(table.partitions.begin(), table.partitions.end(), isLocked)) &&
            std::find(pids.begin(), pids.end(), pid) == pids.end())
            pids.push_back(pid);
    }
    return pids;
}

PartitionStats TableStatsReader::statsOf(const Partition& partition, const VacuumDefaults& defaults, Instant now) const
{
    const Counters counters = m_counters.value(partition.oid);
    const DbRow& row = counters.row;
    const auto since = [&](const char* column) {
        const auto then = row.seconds(column);
        return then ? std::optional(*then + std::max<Seconds>(now - counters.readAt, 0s)) : std::nullopt;
    };
    const double threshold = partition.vacuumBase.value_or(defaults.base) +
                             partition.vacuumScale.value_or(defaults.scale) * row.number("reltuples").value_or(0);
    const double cap = partition.vacuumCap.value_or(defaults.cap);
    PartitionStats stats{
        .oid = partition.oid,
        .name = partition.name,
        .bareName = partition.bareName,
        .schema = partition.schema,
        .liveTuples = row.integer("live"),
        .deadTuples = row.integer("dead"),
        .vacuumThreshold = std::llround(cap < 0 ? threshold : std::min(threshold, cap)),
        .autovacuumEnabled = partition.autovacuumEnabled,
        .vacuumCount = row.integer("vacuums"),
        .changesSinceAnalyze = row.integer("changes_since_analyze"),
        .rowsRead = row.integer("read"),
        .rowsChanged = row.integer("updated") + row.integer("deleted"),
        .sinceVacuum = since("since_vacuum"),
        .sinceAnalyze = since("since_analyze"),
        .options = partition.options,
    };
    for (const DbRow& vacuum : m_answers["progress"].rows) {
        if (vacuum.integer("relid") == partition.oid)
            stats.vacuum = {vacuum.smallInteger("pid"), vacuum.text("phase"), vacuum.number("scanned"),
                            vacuum.seconds("running_for")};
    }
    return stats;
}

TableStats TableStatsReader::statsOf(const QueueTable& table, const ServerReader& server, Instant now)
{
    TableStats stats{.system = table.system, .name = table.name};
    const bool isRead = std::all_of(table.partitions.begin(), table.partitions.end(), [&](const Partition& each) {
        return m_counters.value(each.oid).readAt != Instant();
    });
    const QString blind = whyNoCounters(server);
    if (!blind.isEmpty() || !isRead) {
        const QString why = blind.isEmpty() ? notReadReason.toString() : blind;
        stats.liveTuples = stats.deadTuples = stats.vacuumThreshold = Count::unavailable(why);
        stats.inserts = stats.updates = stats.deletes = stats.jobsIn = stats.jobsOut = Rate::unavailable(why);
        return stats;
    }

    qint64 threshold = 0;
    for (const Partition& partition : table.partitions)
        threshold += stats.partitions.emplace_back(statsOf(partition, server.vacuumDefaults(), now)).vacuumThreshold;
    const auto sum = [&](const char* column) {
        qint64 total = 0;
        for (const Partition& partition : table.partitions)
            total += m_counters.value(partition.oid).row.integer(column);
        return total;
    };
    // An attached partition brings its whole history into the sums at once.
    Meters& meters = m_meters[table.oid];
    if (meters.partitions != table.partitionIds() || meters.epoch != server.epoch())
        meters = {table.partitionIds(), server.epoch()};
    stats.liveTuples = {sum("live"), Quality::Estimate, now};
    stats.deadTuples = {sum("dead"), Quality::Estimate, now};
    stats.vacuumThreshold = {threshold, Quality::Exact, now};
    stats.jobsIn = stats.inserts = meters.inserts.add(sum("inserted"), now);
    stats.updates = meters.updates.add(sum("updated"), now);
    stats.deletes = meters.deletes.add(sum("deleted"), now);
    stats.jobsOut = jobsOutOf(stats, table.layout.jobs);
    return stats;
}

} // namespace qs
