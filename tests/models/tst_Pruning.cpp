#include "tests/support/otherstores.h"
#include "tests/support/suite.h"

class PruningTest : public QObject
{
    Q_OBJECT

    static std::optional<Finding> look(const QString& url, const QString& more = {})
    {
        Watch watch(url, "[rules.pruning-stopped]\nhold = \"0s\"\n" + more);
        watch.poll();
        if (!watch.until([&] { return watch.sample().tables.at(0).retention.isKnown(); }))
            throw Error(watch.sample().tables.at(0).retention.reason());
        const Alert* alert = watch.openAlert("pruning-stopped");
        return alert ? std::optional(alert->finding) : std::nullopt;
    }

    static QString finishedJobs(const QString& insert, int jobs, const QString& over)
    {
        return say(
            "INSERT INTO %1 FROM (SELECT now() - interval '%3' * n / %2 AS at FROM generate_series(%2, 1, -1) n) t",
            insert, jobs, over);
    }

    static constexpr auto river = "river_job (state, created_at, finalized_at) SELECT 'completed', at, at";

private slots:
    void namesTheGrowth_data()
    {
        QTest::addColumn<QString>("system");
        QTest::addColumn<QString>("insert");
        QTest::addColumn<QString>("kept");
        QTest::addColumn<int>("jobs");
        const char* const pgBoss =
            "pgboss.job (name, state, created_on, completed_on) SELECT 'digests', 'completed', at, at";
        QTest::newRow("river") << "river" << river << "1 day" << 3000;
        QTest::newRow("river, large") << "river" << river << "1 day" << 60'000;
        QTest::newRow("pg-boss 10") << "10.4" << pgBoss << "12 h" << 3000;
        QTest::newRow("pg-boss 12, large") << "12.30" << pgBoss << "8 days" << 30000;
        QTest::newRow("oban") << "oban"
                              << "oban_jobs (worker, state, completed_at) SELECT 'w', 'completed', at"
                              << "7 days" << 3000;
        QTest::newRow("good-job") << "good-job"
                                  << "good_jobs (created_at, updated_at, finished_at) SELECT at, at, at"
                                  << "14 days" << 3000;
        QTest::newRow("solid-queue") << "solid-queue"
                                     << "solid_queue_jobs (queue_name, class_name, created_at, updated_at, "
                                        "finished_at) SELECT 'q', 'J', at, at, at"
                                     << "1 day" << 20'000;
    }

    void namesTheGrowth()
    {
        QFETCH(QString, system);
        QFETCH(QString, insert);
        QFETCH(QString, kept);
        QFETCH(int, jobs);
        Database db(jobs > 3000 ? newestMajor() : installedServers().firstKey());
        if (system == u"river")
            db.runFile("river_layout");
        else if (system.front().isDigit())
            runClient("pg-boss", {system, db.url(), "schedule"});
        else
            db.run(readFile(sourcePath(say("tests/layouts/%1.sql", system))));

        db.run(finishedJobs(insert, 3, "90 days") + ';' + finishedJobs(insert, jobs / 2, kept));
        QVERIFY(!look(db.url()));

        db.run("TRUNCATE " + insert.section(' ', 0, 0) + " CASCADE;" + finishedJobs(insert, jobs, "30 days"));
        const Finding note = look(db.url()).value_or(Finding());
        QS_CONTAINS(note.summary, "days ago");
        QCOMPARE(note.severity, Severity::Info);
        const double perDay = factOf({.finding = note}, "rows_per_day").json.toDouble();
        QVERIFY2(std::abs(perDay * 30 / jobs - 1) < 0.3, qPrintable(note.summary));
        QCOMPARE(db.run(note.sql).size(), 1);
        QCOMPARE(look(db.url(), "warning = 1000").value_or(note).severity, Severity::Warning);
    }

    void anIdleTableOrALongerRetentionIsNoTrouble()
    {
        Database db;
        db.runFile("river_layout");
        db.run(finishedJobs(river, 3000, "30 days") +
               "; UPDATE river_job SET finalized_at = finalized_at - interval '5 days'");
        QVERIFY(!look(db.url()));

        db.run("INSERT INTO river_leader (expires_at) VALUES (now() + interval '1 h')");
        const auto prune = [&](int jobs) {
            db.runAndFlush(say("DELETE FROM river_job WHERE id <= %1", jobs));
            db.waitUntil(say("pg_stat_get_tuples_deleted('river_job'::regclass) = %1", jobs));
        };
        prune(10);
        Watch watch(db.url(), "[rules.pruning-stopped]\nwarning = 1000");
        const Finding note = watch.awaitAlert("pruning-stopped").finding;
        QS_CONTAINS(note.summary, "may not be pruned");
        QCOMPARE(note.severity, Severity::Info);
        prune(20);
        QVERIFY(watch.until([&] {
            watch.clock().advance(3min);
            return !watch.openAlert("pruning-stopped");
        }));
    }

    void pgBoss10sArchive()
    {
        Database db;
        runClient("pg-boss", {"10.4", db.url(), "schedule"});
        db.run("UPDATE pgboss.version SET maintained_on = now();"
               "INSERT INTO pgboss.archive SELECT (jsonb_populate_record(NULL::pgboss.archive, to_jsonb(j) || "
               "jsonb_build_object('id', gen_random_uuid(), 'archived_on', now() - n * interval '1 h'))).* "
               "FROM pgboss.job j, generate_series(1, 720) n WHERE name = 'digests'");
        QS_CONTAINS(look(db.url()).value_or(Finding()).summary, "nothing prunes pgboss.archive");
        db.run("DELETE FROM pgboss.archive WHERE archived_on < now() - interval '7 days'");
        QVERIFY(!look(db.url()));
    }

    void solidQueueOnSqlite()
    {
        AnyStore store("sqlite");
        writeFile(store.url().mid(7), {});
        const QString layout = readFile(sourcePath("tests/layouts/solid-queue.sql")).replace("bigserial", "integer");
        for (const QString& statement : layout.trimmed().split(';', Qt::SkipEmptyParts))
            store.query(statement);
        store.query("WITH RECURSIVE t (n) AS (SELECT 720 UNION ALL SELECT n - 1 FROM t WHERE n > 1) "
                    "INSERT INTO solid_queue_jobs (queue_name, class_name, created_at, updated_at, finished_at) "
                    "SELECT 'q', 'J', 0, 0, datetime('now', -n || ' hours') FROM t");
        QS_CONTAINS(look(store.url()).value_or(Finding()).summary, "solid_queue_jobs may not be pruned");
        store.query("DELETE FROM solid_queue_jobs WHERE finished_at < datetime('now', '-25 hours')");
        QVERIFY(!look(store.url()));
    }
};

QS_SUITE(PruningTest)
#include "tst_Pruning.moc"
