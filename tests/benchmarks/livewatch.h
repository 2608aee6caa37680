#pragma once

#include "tests/support/suite.h"

namespace qs::test {

/// Of all its threads. 0 means this process.
Seconds cpuTimeOfProcess(qint64 process);

/// The monitor as the window runs it, with what it costs by the server's own books.
class LiveWatch
{
public:
    /// The URL may lead to the database by way of a proxy.
    LiveWatch(Database& db, const QString& url, const QString& toml = {});
    /// `serverTime` gives the CPU time that the store has used so far.
    LiveWatch(std::function<Seconds()> serverTime, const QString& url, const QString& toml = {});

    /// Lets it run until the condition holds, and returns how long that took; the limit if it never does.
    Seconds until(const std::function<bool()>& condition, Seconds limit);

    struct Stretch {
        /// The CPU time of the watching backend, and the cost that the monitor showed at the end.
        double coreShare = 0;
        double shownShare = 0;
        int polls = 0;
        int mostRoundTrips = 0;
        Seconds oldestCount{};
    };
    /// Lets it run, noting the age of the queue's ready count at every moment and calling `onSample` at each poll.
    Stretch during(Seconds length, const QString& name, const std::function<void(const Sample&)>& onSample = {});

    const SourceMonitor& monitor() const { return m_monitor; }
    /// All unknown if there is no such queue.
    QueueStats queue(const QString& name, const QString& table = {}) const;

private:
    std::function<Seconds()> m_serverTime;
    SourceMonitor m_monitor;
};

/// Whether the command line names this part of a benchmark, or no part.
bool runsPart(const QString& part);

/// With room for large tables, and no vacuum but the benchmark's own.
std::unique_ptr<PgServer> startQuietServer(int major, const QStringList& settings = {});

/// PostgreSQL 13 and 18, as far as they are installed; or the one in QUEUESCOPE_BENCHMARK_VERSION.
QList<int> benchmarkedVersions();

} // namespace qs::test
