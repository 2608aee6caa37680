#include "tests/benchmarks/benchmarks.h"
#include "tests/benchmarks/livewatch.h"
#include "tests/support/manytables.h"
#include "tests/support/tcpproxy.h"

namespace qs::test {

namespace {

struct DistantCase {
    const char* what;
    std::function<void(Database&)> create;
    size_t queues;
    /// The table and the queue to change, given a number, and a statement that adds one ready job to it.
    std::function<QueueId(int)> queue;
    std::function<QString(const QueueId&)> enqueue;
};

void measureCase(const PgServer& server, const DistantCase& each)
{
    Database db(server);
    each.create(db);
    db.runAndFlush(
        say("CREATE TABLE other (n int); CREATE FUNCTION work() RETURNS void LANGUAGE sql AS $$%1$$; ANALYZE",
            each.enqueue(each.queue(1))));
    // Something else commits all the time, as on any real server, so only the counters show what is unchanged.
    db.repeat("other", "INSERT INTO other VALUES (1)", 200ms);
    QTest::qWait(11'000);
    TcpProxy proxy(server.port());
    proxy.setRoundTrip(80ms);

    LiveWatch watch(db, proxy.reroute(db.url()));
    const Seconds first = watch.until(
        [&] {
            const auto& queues = watch.monitor().latest().queues;
            return queues.size() >= each.queues &&
                   std::all_of(queues.begin(), queues.end(), [](auto& queue) { return queue.ready.isExact(); });
        },
        2min);
    watch.during(3s, {});
    const LiveWatch::Stretch calm = watch.during(60s, {});
    const bool wasCalm = !watch.monitor().latest().cost.isRaised;

    const auto timeToShow = [&](const QueueId& queue, const QString& sql) {
        db.run(sql);
        return watch.until([&] { return watch.queue(queue.name, queue.table).ready.ifKnown() == 1; }, 2min);
    };
    // The session has just reported its counters, and its last statement names no table.
    db.run("SELECT count(*) FROM other");
    const Seconds lagging = timeToShow(each.queue(1), "SELECT work()");
    const Seconds plain = timeToShow(each.queue(2), each.enqueue(each.queue(2)));
    qInfo("  %s: first figures after %.1f s; %s %.2f%% of a core, shown as %.2f%%, and %d round trips; a change shows "
          "after "
          "%.1f s, and after %.1f s where the counters lag; %s",
          each.what, first.count(), wasCalm ? "calm" : "NOT CALM", calm.coreShare * 100, calm.shownShare * 100,
          calm.mostRoundTrips, plain.count(), lagging.count(), qUtf8Printable(watch.monitor().verdict().headline));
}

} // namespace

void measureDistant()
{
    const auto bossJob = [](const QueueId& queue) {
        return say("INSERT INTO %1 (name) VALUES ('%2')", queue.table, queue.name);
    };
    const DistantCase cases[]{
        {"5 tables", [](Database& db) { createDemoLayouts(db); }, 7,
         [](int n) {
             return QueueId{{}, "pgboss.job", n == 1 ? "emails" : "thumbnails"};
         },
         bossJob},
        {"1,000 pgmq queues", [](Database& db) { createPgmqQueues(db, 999, 0); }, 1000,
         [](int n) {
             return QueueId{{}, say("pgmq.q_q90%1", n), say("q90%1", n)};
         },
         [](const QueueId& queue) { return say("INSERT INTO %1 (vt) VALUES (now())", queue.table); }},
        {"100 pg-boss schemas", [](Database& db) { createBossSchemas(db, 100); }, 300,
         [](int n) {
             return QueueId{{}, say("boss9%1.job", n), "emails"};
         },
         bossJob}};
    for (const int major : benchmarkedVersions()) {
        qInfo("PostgreSQL %d, 80 ms away", major);
        for (const DistantCase& each : cases)
            measureCase(*startQuietServer(major), each);
    }
}

} // namespace qs::test
