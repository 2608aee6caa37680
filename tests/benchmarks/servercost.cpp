#include "models/monitor/connector.h"
#include "models/sample/clock.h"
#include "tests/benchmarks/benchmarks.h"

namespace qs::test {

namespace {

struct Minute {
    double buffersPerPoll = 0;
    /// In the first minute, and in the last.
    double firstCoreShare = 0;
    double coreShare = 0;
    int mostRoundTrips = 0;
    Sample last;
};

/// From the server's own books: the database's buffer counters, and the CPU time of the watching backend.
Minute watchFor(int minutes, Database& db, const QString& toml = {})
{
    const QString ours = "FROM pg_stat_activity WHERE application_name = 'queuescope'";
    // From another database, so that asking adds nothing.
    PgConnection books(db.spec().with("dbname", "postgres"), "books");
    const auto ask = [&](const QString& sql) { return books.execute({sql}).at(0).integer("n"); };
    const auto buffers = [&] {
        db.run("SELECT pg_stat_force_next_flush()");
        while (ask("SELECT count(*) n " + ours) > 0)
            sleepUnlessStopped({}, 100ms);
        sleepUnlessStopped({}, 1s);
        return ask(say("SELECT blks_hit + blks_read n FROM pg_stat_database WHERE datname = '%1'",
                       db.spec().options()["dbname"]));
    };

    Minute minute;
    const qint64 before = buffers();
    const int polls = 30 * minutes;
    {
        const Config config = configFrom(toml);
        const auto store = std::make_unique<Poller>(connectorFor(Source::resolve(db.url(), config), config.systems, {}), config.budget, std::make_shared<Clock>(), std::stop_token());
        const Seconds started = steadyNow();
        double spent = 0;
        for (int poll = 1; poll <= polls; ++poll) {
            minute.last = store->poll();
            minute.mostRoundTrips = std::max(minute.mostRoundTrips, minute.last.cost.roundTrips);
            store->rest(started + poll * 2s - steadyNow());
            if (poll % 30 != 0)
                continue;
            const double total =
                readFile(say("/proc/%1/schedstat", ask("SELECT pid n " + ours))).section(' ', 0, 0).toDouble() / 1e9;
            minute.coreShare = (total - std::exchange(spent, total)) / 60;
            minute.firstCoreShare = poll == 30 ? minute.coreShare : minute.firstCoreShare;
        }
    }
    minute.buffersPerPoll = static_cast<double>(buffers() - before) / polls;
    return minute;
}

std::unique_ptr<PgServer> quietServer()
{
    return startServer({"autovacuum=off", "wal_level=minimal", "max_wal_senders=0", "max_wal_size=8GB",
                        "maintenance_work_mem=1GB", "max_locks_per_transaction=256", "shared_buffers=1GB"});
}

/// A tenth are ready, at five priorities. Their indexes are built afterwards, which is quicker and leaves the same
/// entries.
void fillWithJobs(Database& db, int jobs, bool scattered)
{
    runClient("pg-boss", {"12.30", db.url(), "fill"});
    const QString indexes =
        db.run("SELECT string_agg(indexdef, ';') AS sql FROM pg_indexes WHERE tablename = 'job_common' "
               "AND indexname NOT LIKE '%pkey'")
            .at(0)
            .text("sql");
    PgConnection loader(db.spec(), "loader");
    const auto run = [&](const QString& sql) { loader.execute({sql}, 1h); };
    run("SET session_replication_role = replica; TRUNCATE pgboss.job");
    for (const DbRow& row :
         db.run("SELECT indexname FROM pg_indexes WHERE tablename = 'job_common' AND indexname NOT LIKE '%pkey'"))
        run("DROP INDEX pgboss." + row.text("indexname"));
    run(say(
        "INSERT INTO pgboss.job_common (id, name, state, priority, data, created_on, start_after, started_on, "
        "completed_on) "
        "SELECT lpad(to_hex(n), 32, '0')::uuid, 'emails', (CASE WHEN ready THEN 'created' ELSE 'completed' "
        "END)::pgboss.job_state, n / 7 % 5, "
        "jsonb_build_object('n', n), at, at, CASE WHEN NOT ready THEN at END, CASE WHEN NOT ready THEN at END "
        "FROM (SELECT n, %2 AS ready, now() - interval '2 h' * (%3) AS at FROM generate_series(1, %1) n OFFSET 0) jobs",
        jobs, scattered ? "random() < 0.1" : say("n > %1", jobs / 10 * 9),
        scattered ? "random()" : say("1 - n / %1.0", jobs)));
    run(indexes);
    run(scattered ? "ANALYZE pgboss.job" : "VACUUM ANALYZE pgboss.job");
}

void printMinute(const char* what, const Minute& minute, const QString& queue)
{
    for (const QueueStats& each : minute.last.queues) {
        if (each.id.name == queue)
            qInfo(
                "%s: %.0f buffers a poll, %.2f%% of a core in the first minute and %.2f%% in the last, at most %d "
                "round trips; %s ready, oldest %s, counted %s "
                "ago",
                what, minute.buffersPerPoll, minute.firstCoreShare * 100, minute.coreShare * 100, minute.mostRoundTrips,
                qUtf8Printable(formatReading(each.ready)), qUtf8Printable(formatReading(each.oldestReady)),
                each.ready.isKnown() ? qUtf8Printable(formatDuration(minute.last.at - each.ready.readAt())) : "never");
    }
}

} // namespace

void measureBuffers()
{
    for (const bool scattered : {false, true}) {
        for (const int jobs : {1'000'000, 10'000'000}) {
            const auto server = quietServer();
            Database db(*server);
            fillWithJobs(db, jobs, scattered);
            const Minute minute = watchFor(1, db);
            const double own = runClient("pg-boss", {"12.30", db.url(), "statisticsBuffers", "emails"}).toDouble();
            printMinute(qPrintable(say("%1 jobs, %2", formatCount(jobs), scattered ? "scattered" : "vacuumed")), minute,
                        "emails");
            qInfo("    pg-boss's statistics query: %.0f buffers, of which that is %.2f%%", own,
                  minute.buffersPerPoll / own * 100);
        }
    }
}

void measureServerTime()
{
    const auto server = quietServer();
    {
        Database db(*server);
        db.run("CREATE TABLE outbox AS SELECT n, n % 10 > 0 AS sent, now() AS at, repeat('x', 100) FROM "
               "generate_series(1, 3000000) n");
        printMinute(
            "3 M rows with no index",
            watchFor(2, db, "[[system]]\nname='o'\ntable='outbox'\nready='NOT sent'\ndue_at='at'\nfetch_order='at'"),
            "outbox");
    }
    {
        Database db(*server);
        db.runFile("pg_boss_layout");
        db.run("ALTER TABLE pgboss.job DROP CONSTRAINT job_pkey; INSERT INTO pgboss.job (name) SELECT 'emails' FROM "
               "generate_series(1, 2000000); ANALYZE");
        db.hold("report", "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
        db.run("DELETE FROM pgboss.job");
        addBossJobs(db, "emails", 5000, 1min);
        printMinute("2 M dead tuples under a held horizon", watchFor(3, db), "emails");
    }
    for (const int queues : {50, 1000}) {
        Database db(*server);
        db.run(readFile(sourcePath("tests/layouts/pgmq.sql")));
        for (int i = 1; i <= queues; ++i)
            db.run(say("CREATE TABLE pgmq.q_q%1 (LIKE pgmq.q_emails INCLUDING ALL);"
                       "INSERT INTO pgmq.q_q%1 (vt) SELECT now() FROM generate_series(1, 100)",
                       i));
        db.run("VACUUM ANALYZE");
        const Minute minute = watchFor(2, db);
        printMinute(qPrintable(say("%1 pgmq queues, a table each", queues)), minute, "q1");
        qInfo("    %td of them have a count",
              std::count_if(minute.last.queues.begin(), minute.last.queues.end(),
                            [](const QueueStats& queue) { return queue.ready.ifKnown().value_or(0) > 0; }));
    }
    for (const auto& [queues, partitions] : {std::pair{10, 2}, {1000, 2}, {1000, 200}}) {
        Database db(*server);
        db.runFile("pg_boss_layout");
        for (int i = 1; i < partitions; ++i)
            db.run(say("CREATE TABLE pgboss.p%1 PARTITION OF pgboss.job FOR VALUES IN ('q%1')", i));
        db.run(say("CREATE INDEX ON pgboss.job (name, priority DESC, created_on, start_after) WHERE state < 'active' "
                   "AND NOT blocked;"
                   "INSERT INTO pgboss.queue SELECT 'q' || n FROM generate_series(1, %1) n;"
                   "INSERT INTO pgboss.job (name, state) SELECT 'q' || 1 + n % %1, (CASE WHEN n <= 20000 THEN "
                   "'created' ELSE 'completed' "
                   "END)::pgboss.job_state FROM generate_series(1, 1000000) n",
                   queues));
        db.run("VACUUM ANALYZE");
        printMinute(qPrintable(say("1 M jobs in %1 queues and %2 partitions", queues, partitions)), watchFor(1, db),
                    "q1");
    }
}

} // namespace qs::test
