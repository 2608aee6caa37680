#include "tests/benchmarks/benchmarks.h"
#include "tests/benchmarks/livewatch.h"

namespace qs::test {

namespace {

/// While `churn` keeps the table changing without changing the answer of `truth`.
void measureAwkwardTable(const char* what, Database& db, const QString& queue, const QString& churn,
                         const QString& truth, const QString& toml = {})
{
    const qint64 ready = db.number(truth);
    db.repeat("churn", churn, 200ms);
    LiveWatch watch(db, db.url(), toml);
    const Seconds first = watch.until([&] { return watch.queue(queue).ready.isKnown(); }, 1min);
    qint64 worst = 0;
    int outsideMargin = 0;
    watch.during(4s, queue);
    const LiveWatch::Stretch minute = watch.during(40s, queue, [&](const Sample&) {
        const Count count = watch.queue(queue).ready;
        const qint64 error = std::abs(count.ifKnown().value_or(0) - ready);
        worst = std::max(worst, error);
        outsideMargin += static_cast<double>(error) > count.margin().value_or(0) ? 1 : 0;
    });
    const Count last = watch.queue(queue).ready;
    qInfo("  %s: first figure after %.1f s; %s ±%.0f of %lld, worst error %.2f%%, %d outside their margin, at most "
          "%.1f s old; "
          "%.1f%% of a core; %d round trips",
          what, first.count(), qUtf8Printable(formatReading(last)), last.margin().value_or(0), ready,
          100.0 * static_cast<double>(worst) / static_cast<double>(ready), outsideMargin, minute.oldestCount.count(),
          minute.coreShare * 100, minute.mostRoundTrips);
}

} // namespace

void measureServerTime()
{
    const QString bossChurn = "INSERT INTO pgboss.job (name, state) VALUES ('q1', 'completed')";
    const QString bossTruth = "SELECT count(*) n FROM pgboss.job WHERE name = 'q1' AND state < 'active'";
    for (const int major : benchmarkedVersions()) {
        qInfo("PostgreSQL %d", major);
        const auto server = startQuietServer(major);
        {
            Database db(*server);
            db.run("CREATE TABLE outbox AS SELECT n, random() > 0.1 AS sent, now() - interval '1 h' AS at, repeat('x', "
                   "100) FROM generate_series(1, 3000000) n");
            db.run("VACUUM ANALYZE");
            measureAwkwardTable("3 M rows with no index, a tenth ready and scattered", db, "outbox",
                                "INSERT INTO outbox (sent) VALUES (true)",
                                "SELECT count(*) n FROM outbox WHERE NOT sent",
                                "[[system]]\nname='o'\ntable='outbox'\nready='NOT sent'\ndue_at='at'");
        }
        {
            Database db(*server);
            db.runFile("pg_boss_layout");
            db.run("ALTER TABLE pgboss.job DROP CONSTRAINT job_pkey; INSERT INTO pgboss.queue VALUES ('q1')");
            db.run("INSERT INTO pgboss.job (name) SELECT 'q1' FROM generate_series(1, 2000000); ANALYZE");
            db.hold("report", "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
            db.run("DELETE FROM pgboss.job");
            addBossJobs(db, "q1", 5000, 1min);
            measureAwkwardTable("5,000 ready behind 2 M dead tuples", db, "q1", bossChurn, bossTruth);
        }
        {
            Database db(*server);
            db.runFile("pg_boss_layout");
            for (int i = 1; i < 200; ++i)
                db.run(say("CREATE TABLE pgboss.p%1 PARTITION OF pgboss.job FOR VALUES IN ('q%1')", i));
            db.run("CREATE INDEX ON pgboss.job (name, priority DESC, created_on, start_after) WHERE state < 'active' "
                   "AND NOT blocked;"
                   "INSERT INTO pgboss.queue SELECT 'q' || n FROM generate_series(1, 1000) n;"
                   "INSERT INTO pgboss.job (name, state, created_on, start_after) SELECT 'q' || 1 + n % 1000, (CASE "
                   "WHEN n <= 20000 THEN 'created' ELSE "
                   "'completed' END)::pgboss.job_state, now() - interval '1 h', now() - interval '1 h' FROM "
                   "generate_series(1, 1000000) n");
            db.run("VACUUM ANALYZE");
            measureAwkwardTable("1 M jobs in 1,000 queues and 200 partitions", db, "q1", bossChurn, bossTruth);
        }
    }
}

} // namespace qs::test
