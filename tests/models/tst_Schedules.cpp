#include "models/presenters/schedules.h"
#include "models/stores/pacedquery.h"
#include "tests/support/otherstores.h"
#include "tests/support/suite.h"

/// pg-boss and Graphile Worker run their real clients. The others run layouts that were checked against their sources.
class SchedulesTest : public QObject
{
    Q_OBJECT

    /// What a new watch makes of a source at its first poll.
    struct Look {
        QString states;
        QString warnings;
        QString notes;
        QString blindSpots;
        QStringList sql;
    };

    static Look look(const QString& url)
    {
        Watch watch(url, "[rules.schedule-overdue]\nhold = \"0s\"");
        watch.poll();
        watch.until([&] { return watch.sample().tables.at(0).recurringJobs.reason() != notReadReason; });
        Look found{.blindSpots = watch.blindSpots().remove("subtransaction counts: needs PostgreSQL 16 ")};
        for (const Row& row : scheduleTable(watch.sample()).rows)
            found.states += say("%1 %2;", row.cells[1].text, row.cells[0].text);
        for (const Alert& alert : watch.alerts()) {
            if (alert.rule != u"schedule-overdue" || !alert.isOpen())
                continue;
            (alert.finding.severity > Severity::Info ? found.warnings : found.notes) += alert.finding.summary;
            found.sql << alert.finding.sql;
        }
        return found;
    }

    static void install(Database& db, const QString& system)
    {
        // Far from UTC, so that a time without a zone shows it if it is misread.
        db.run(say("ALTER DATABASE %1 SET TimeZone = 'Asia/Tokyo'; SET TimeZone = 'UTC'", db.url().section('/', -1)));
        if (system == u"river")
            db.runFile("river_layout");
        else
            db.run(readFile(sourcePath(say("tests/layouts/%1.sql", system))));
    }

private slots:
    void pgBoss_data()
    {
        QTest::addColumn<QString>("version");
        for (const char* version : {"10.4", "11.1", "12.30", "12.40"})
            QTest::newRow(version) << version;
    }

    void pgBoss()
    {
        QFETCH(QString, version);
        Database db;
        runClient("pg-boss", {version, db.url(), "schedule"});
        db.run("UPDATE pgboss.schedule SET created_on = now() - interval '9 days', updated_on = now() - interval '9 "
               "days'");
        Look seen = look(db.url());
        QCOMPARE(seen.states + seen.warnings + seen.notes + seen.blindSpots, "digests active;");

        if (version == u"12.40") {
            db.run("UPDATE pgboss.schedule SET sent_on = now() - interval '3 days', last_job_id = gen_random_uuid()");
            QCOMPARE(look(db.url()).warnings, "digests is 3 days late; pg-boss's cron is running");
        } else {
            db.run("INSERT INTO pgboss.job (name, data, created_on) "
                   "VALUES ('__pgboss__send-it', '{\"name\": \"digests\"}', now() - interval '5 h')");
            QS_CONTAINS(look(db.url()).warnings, "digests is 5 h late; its runs wait in __pgboss__send-it");
        }
        db.run("UPDATE pgboss.version SET cron_on = now() - interval '3 days'");
        seen = look(db.url());
        QCOMPARE(seen.warnings, "digests is 3 days late; pg-boss's cron has not run for 3 d");
        QCOMPARE(db.run(seen.sql.at(0)).size(), 1);
    }

    void solidQueue_data()
    {
        QTest::addColumn<QString>("kind");
        QTest::newRow("postgres") << "postgres";
        QTest::newRow("sqlite") << "sqlite";
    }

    void solidQueue()
    {
        QFETCH(QString, kind);
        AnyStore store(kind);
        const QString layout = readFile(sourcePath("tests/layouts/solid-queue.sql"))
                                   .replace("bigserial", kind == u"sqlite" ? "integer" : "bigserial");
        if (kind == u"sqlite")
            writeFile(store.url().mid(7), {});
        for (const QString& statement : layout.trimmed().split(';', Qt::SkipEmptyParts))
            store.query(statement);
        const auto ago = [](qint64 minutes) {
            return QDateTime::currentDateTimeUtc().addSecs(-minutes * 60).toString("''yyyy-MM-dd HH:mm:00''");
        };
        const qint64 days = 1440;
        store.query(say("INSERT INTO solid_queue_recurring_tasks (key, schedule, created_at, updated_at) "
                        "VALUES ('send_digests', 'every minute', %1, %1), ('odd', 'every other tuesday', %1, %1)",
                        ago(30 * days)));
        store.query(say("INSERT INTO solid_queue_jobs (id, queue_name, class_name, created_at, updated_at) "
                        "VALUES (1, 'default', 'DigestJob', %1, %1)",
                        ago(3 * days)));
        store.query(
            say("INSERT INTO solid_queue_recurring_executions VALUES (1, 1, 'send_digests', %1, %1)", ago(3 * days)));
        store.query(say("INSERT INTO solid_queue_processes (kind, last_heartbeat_at, pid, metadata, created_at, name) "
                        "VALUES ('Scheduler', %1, 1, '{\"recurring_schedule\":[\"odd\"]}', %1, 's')",
                        ago(0)));
        // The job that is left never finished; those that did have been deleted with their runs.
        Look seen = look(store.url());
        QCOMPARE(seen.states + seen.warnings + seen.notes + seen.blindSpots, "odd unknown;send_digests active;");

        store.query("UPDATE solid_queue_jobs SET finished_at = created_at");
        QCOMPARE(look(store.url()).warnings, "send_digests is 3 days late; no registered scheduler has it in its list");
        store.query("DELETE FROM solid_queue_processes");
        seen = look(store.url());
        QCOMPARE(seen.warnings, "send_digests is 3 days late; no scheduler is registered");
        QCOMPARE(store.query(seen.sql.at(0)).size(), 2);

        // As in a deploy.
        store.query("UPDATE solid_queue_recurring_executions SET run_at = " + ago(0));
        seen = look(store.url());
        QCOMPARE(seen.warnings, "");
        QCOMPARE(seen.notes, "send_digests will not run; no scheduler is registered");
    }

    void pastRuns_data()
    {
        QTest::addColumn<QString>("system");
        // Each inserts the runs of the schedule `name` at the times `at`.
        QTest::addColumn<QString>("insert");
        QTest::addColumn<QString>("filler");
        QTest::addColumn<QString>("scheduler");
        const auto rows = [](const char* system, const char* insert, const char* filler, const char* scheduler) {
            QTest::addRow("%s", system) << system << insert << "" << scheduler;
            QTest::addRow("%s, large", system) << system << insert << filler << scheduler;
        };
        rows("river",
             "CREATE INDEX IF NOT EXISTS metadata ON river_job USING gin (metadata);"
             "INSERT INTO river_job (kind, state, metadata, created_at) "
             "SELECT name, 'completed', '{\"periodic\": true}', at FROM runs",
             "INSERT INTO river_job (state) SELECT 'completed' FROM generate_series(1, 30000)",
             "no leader is registered");
        rows("oban",
             "INSERT INTO oban_jobs (worker, state, meta, inserted_at) SELECT name, 'completed', "
             "'{\"cron\": true, \"cron_expr\": \"* * * * *\", \"cron_tz\": \"Etc/UTC\"}', at FROM runs",
             "INSERT INTO oban_jobs (worker, state) SELECT 'w', 'completed' FROM generate_series(1, 30000)",
             "no leader is registered");
        rows("good-job",
             "INSERT INTO good_jobs (queue_name, cron_key, cron_at, created_at, updated_at, finished_at) "
             "SELECT 'default', name, at, at, at, at FROM runs",
             "INSERT INTO good_jobs (created_at, updated_at, finished_at) SELECT now(), now(), now() "
             "FROM generate_series(1, 30000)",
             "no registered process has cron switched on");
        rows(
            "procrastinate",
            "INSERT INTO procrastinate_jobs (queue_name, task_name, status, args) SELECT 'default', name, 'succeeded', "
            "jsonb_build_object('timestamp', extract(epoch FROM at)::bigint) FROM runs ORDER BY at;"
            "INSERT INTO procrastinate_periodic_defers (task_name, defer_timestamp, job_id) "
            "SELECT name, extract(epoch FROM max(at)), currval('procrastinate_jobs_id_seq') FROM runs GROUP BY name",
            "INSERT INTO procrastinate_jobs (queue_name, task_name, status) SELECT 'default', 't', 'succeeded' "
            "FROM generate_series(1, 30000)",
            "no worker is registered");
    }

    void pastRuns()
    {
        QFETCH(QString, system);
        QFETCH(QString, insert);
        QFETCH(QString, filler);
        QFETCH(QString, scheduler);
        Database db(filler.isEmpty() ? installedServers().firstKey() : newestMajor());
        install(db, system);
        const auto addRuns = [&](const QString& name, const QString& until) {
            db.run(say(
                "CREATE TEMP TABLE runs AS SELECT '%1'::text AS name, date_trunc('minute', now()) - interval '%2' - "
                "n * interval '1 min' AS at FROM generate_series(0, 99) n; %3; DROP TABLE runs",
                name, until, insert));
        };
        addRuns("reports", "3 days");
        db.run(filler + "; ANALYZE");
        Look seen = look(db.url());
        QCOMPARE(seen.warnings + seen.blindSpots, "reports is 3 days late; " + scheduler);
        QCOMPARE(db.run(seen.sql.at(0)).size(), 1);

        addRuns("sync", "0 s");
        seen = look(db.url());
        QCOMPARE(seen.warnings, "");
        QS_CONTAINS(seen.states, "sync active;");
        QVERIFY2(!seen.states.contains("reports active"), qPrintable(seen.states));
        if (filler.isEmpty())
            QS_CONTAINS(seen.notes, "reports is 3 days late; other schedules have run since");
    }

    void goodJobMindsDisabledKeysAndWorkingHours()
    {
        Database db;
        install(db, "good-job");
        // `office` runs for eight hours a day, and today's ended three hours ago.
        db.run("INSERT INTO good_jobs (cron_key, cron_at, created_at, updated_at, finished_at) "
               "SELECT key, at, at, at, at FROM generate_series(0, 9) day, generate_series(0, 47) n, "
               "  (VALUES ('office', interval '3 h'), ('off', interval '2 days')) keys (key, since), "
               "  LATERAL (SELECT date_trunc('minute', now()) - since - day * interval '24 h' - n * interval '10 min') "
               "t (at);"
               "INSERT INTO good_job_settings (created_at, updated_at, key, value) "
               "VALUES (now(), now(), 'cron_keys_disabled', '[\"off\"]')");
        const Look seen = look(db.url());
        QCOMPARE(seen.states + seen.warnings + seen.notes, "off paused;office active;");
    }

    void obanNamesALeaderWhoseLeaseHasEnded()
    {
        Database db;
        install(db, "oban");
        db.run("INSERT INTO oban_peers VALUES ('Oban', 'app', now(), now() + interval '30 s')");
        QCOMPARE(look(db.url()).warnings, "");
        db.run("UPDATE oban_peers SET expires_at = now() - interval '5 h'");
        QCOMPARE(look(db.url()).warnings, "oban's leader has not run for 5 h");
    }

    void graphileWorkersGapIsLearnedByWatching()
    {
        Database db;
        runClient("graphile-cron", {db.url()});
        Look seen = look(db.url());
        QCOMPARE(seen.states + seen.warnings + seen.notes + seen.blindSpots, "digest unknown;");

        const auto ranAt = [&](int minute) {
            db.run(say("UPDATE graphile_worker._private_known_crontabs "
                       "SET last_execution = date_trunc('hour', known_since) + interval '27 days %1 min'",
                       minute));
        };
        ranAt(1);
        QS_CONTAINS(look(db.url()).notes, "no schedule has run for 3 days; the last was digest");
        Watch watch(db.url());
        for (const int minute : {2, 3}) {
            const auto readAt = [&] { return watch.sample().tables.at(0).recurringJobs.readAt(); };
            const Instant before = readAt();
            ranAt(minute);
            QVERIFY(watch.until([&] {
                watch.clock().advance(20s);
                return readAt() != before;
            }));
        }
        QVERIFY(watch.until([&] { return !watch.warnings().isEmpty(); }));
        QS_CONTAINS(watch.warnings(), "schedule-overdue: digest is 3 days late");
    }

    void aRefusedListCostsNothingElse()
    {
        Database db;
        install(db, "solid-queue");
        const QString role = "reader_" + db.url().section('/', -1);
        db.run(say("CREATE ROLE %1 LOGIN IN ROLE pg_monitor; GRANT SELECT ON ALL TABLES IN SCHEMA public TO %1;"
                   "REVOKE ALL ON solid_queue_recurring_executions FROM %1",
                   role));
        Watch watch(db.urlFor(role));
        QS_CONTAINS(watch.blindSpots(), "the schedules of public.solid_queue_ready_executions: permission denied");
        const TableStats& table = watch.sample().tables.at(0);
        QVERIFY(table.periodicTasks.isExact() && table.retention.isKnown() &&
                watch.sample().queues.at(0).ready.isExact());
        QVERIFY(schedulesJson(table).isNull());
    }
};

QS_SUITE(SchedulesTest)
#include "tst_Schedules.moc"
