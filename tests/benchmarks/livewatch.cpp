#include "tests/benchmarks/livewatch.h"

#include <ctime>

namespace qs::test {

Seconds cpuTimeOfProcess(qint64 process)
{
    clockid_t clock{};
    timespec used{};
    if (clock_getcpuclockid(static_cast<pid_t>(process), &clock) != 0 || clock_gettime(clock, &used) != 0)
        throw Error("a process's CPU time cannot be read");
    return std::chrono::seconds(used.tv_sec) + std::chrono::nanoseconds(used.tv_nsec);
}

static std::function<Seconds()> backendTimeIn(Database& db)
{
    // Asked from another database, so that asking moves none of the watched one's counters.
    return [link = std::make_shared<PgConnection>(db.spec().with("dbname", "postgres"), "benchmark")]() -> Seconds {
        const DbRows rows = link->execute(
            {"SELECT pid FROM pg_stat_activity WHERE application_name = 'queuescope' ORDER BY backend_start DESC"});
        if (rows.empty())
            return 0s;
        return Seconds(readFile(say("/proc/%1/schedstat", rows[0].text("pid"))).section(' ', 0, 0).toDouble() / 1e9);
    };
}

LiveWatch::LiveWatch(Database& db, const QString& url, const QString& toml) : LiveWatch(backendTimeIn(db), url, toml) {}

LiveWatch::LiveWatch(std::function<Seconds()> serverTime, const QString& url, const QString& toml)
    : m_serverTime(std::move(serverTime)), m_monitor(Source::resolve(url, {}), configFrom(toml))
{
}

Seconds LiveWatch::until(const std::function<bool()>& condition, Seconds limit)
{
    const Seconds started = steadyNow();
    while (!condition() && steadyNow() - started < limit)
        QTest::qWait(20);
    return steadyNow() - started;
}

QueueStats LiveWatch::queue(const QString& name, const QString& table) const
{
    for (const QueueStats& each : m_monitor.latest().queues) {
        if (each.id.name == name && (table.isEmpty() || each.id.table == table))
            return each;
    }
    return {};
}

LiveWatch::Stretch LiveWatch::during(Seconds length, const QString& name,
                                     const std::function<void(const Sample&)>& onSample)
{
    Stretch stretch;
    const Seconds before = m_serverTime();
    Instant seen = m_monitor.latest().at;
    Count ready = queue(name).ready;
    const auto note = [&] {
        if (ready.isKnown())
            stretch.oldestCount = std::max(stretch.oldestCount, clockNow() - ready.readAt());
        const Sample& sample = m_monitor.latest();
        if (std::exchange(seen, sample.at) != sample.at) {
            ready = queue(name).ready;
            ++stretch.polls;
            stretch.mostRoundTrips = std::max(stretch.mostRoundTrips, sample.cost.roundTrips);
            if (onSample)
                onSample(sample);
        }
        return false;
    };
    const Seconds took = until(note, length);
    stretch.coreShare = (m_serverTime() - before) / took;
    stretch.shownShare = m_monitor.latest().cost.coreShare.ifKnown().value_or(NAN);
    return stretch;
}

bool runsPart(const QString& part)
{
    const QStringList parts = QCoreApplication::arguments().mid(2);
    return parts.isEmpty() || parts.contains(part);
}

std::unique_ptr<PgServer> startQuietServer(int major, const QStringList& settings)
{
    return startServer(settings + QStringList{"autovacuum=off", "wal_level=minimal", "max_wal_senders=0",
                                              "max_wal_size=16GB", "maintenance_work_mem=1GB",
                                              "max_locks_per_transaction=256", "shared_buffers=4GB"},
                       major);
}

QList<int> benchmarkedVersions()
{
    if (qEnvironmentVariableIsSet("QUEUESCOPE_BENCHMARK_VERSION"))
        return {qEnvironmentVariableIntValue("QUEUESCOPE_BENCHMARK_VERSION")};
    QList<int> majors{newestMajor()};
    if (installedServers().size() > 1)
        majors << installedServers().firstKey();
    return majors;
}

} // namespace qs::test
