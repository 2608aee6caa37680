#include "models/presenters/gauges.h"
#include "tests/support/skipahead.h"
#include "tests/support/suite.h"

/// What can run out: each alert on the real thing, and quiet on what only looks like it.
class GaugesTest : public QObject
{
    Q_OBJECT

    static QJsonObject gaugeJson(const Watch& watch, const QString& kind, const QString& name = {})
    {
        for (const auto& each : gaugesJson(watch.sample())) {
            const QJsonObject gauge = each.toObject();
            if (gauge["kind"] == kind && (name.isEmpty() || gauge["name"] == name))
                return gauge;
        }
        throw Error(say("no gauge of %1 %2 in\n%3", kind, name, gaugeTable(watch.sample()).toText()));
    }

    /// Not compressed, so that it takes this much TOAST.
    static QString payloads(int rows, int kilobytesEach)
    {
        return say("ALTER TABLE fedify_message_v2 ALTER message SET STORAGE EXTERNAL;"
                   "INSERT INTO fedify_message_v2 (message, delay) SELECT to_jsonb(repeat('x', %2 * 1024)), '1 day' "
                   "FROM generate_series(1, %1);",
                   rows, kilobytesEach);
    }

    std::unique_ptr<Database> m_sequences;

private slots:
    void aSequenceEndsWhereItsNarrowestColumnDoes_data()
    {
        QTest::addColumn<QString>("stage");
        QTest::addColumn<QString>("advice");
        const QString nearly = "SELECT setval('river_job_id_seq', 2140000000);";
        const auto row = [](const char* name, const QString& stage, const QString& advice) {
            QTest::newRow(name) << stage << advice;
        };
        row("a bigint", nearly, "");
        row("an integer column", nearly + "ALTER TABLE river_job ALTER id TYPE int",
            "public.river_job ALTER id TYPE bigint");
        row("an integer sequence", nearly + "ALTER SEQUENCE river_job_id_seq AS int",
            "further: ALTER SEQUENCE public.river_job_id_seq");
        row("one that cycles", nearly + "ALTER SEQUENCE river_job_id_seq AS int CYCLE", "");
        row("a foreign key", nearly + "CREATE TABLE orders (\"Job\" int REFERENCES river_job)",
            "public.orders ALTER \"Job\"");
        row("restarted and unused", "ALTER SEQUENCE river_job_id_seq AS int RESTART 2140000000", "ALTER SEQUENCE");
        row("moved to negative ids", "ALTER SEQUENCE river_job_id_seq AS int MINVALUE -2147483648 RESTART -2140000000",
            "");
        row("descending",
            "ALTER SEQUENCE river_job_id_seq AS int INCREMENT -1 MINVALUE -2147483648 RESTART -2140000000",
            "ALTER SEQUENCE");
        const QString identity =
            "CREATE TABLE %1 (id smallint GENERATED ALWAYS AS IDENTITY (START 32000)); INSERT INTO %1 DEFAULT VALUES";
        row("an identity beside it", identity.arg("river_client"), "public.river_client ALTER id");
        row("the application's own", identity.arg("countries"), "");
    }

    void aSequenceEndsWhereItsNarrowestColumnDoes()
    {
        QFETCH(QString, stage);
        QFETCH(QString, advice);
        if (!m_sequences)
            m_sequences = std::make_unique<Database>(installedServers().firstKey());
        Database& db = *m_sequences;
        db.run("SET client_min_messages = warning; DROP SCHEMA public CASCADE; CREATE SCHEMA public");
        db.runFile("river_layout");
        db.run(stage);
        const Watch watch(db.url());
        const Alert* alert = watch.openAlert("sequence-exhausted");
        QVERIFY2((alert == nullptr) == advice.isEmpty(),
                 qPrintable(gaugeTable(watch.sample()).toText() + watch.blindSpots()));
        QVERIFY(stage.contains("CYCLE") || gaugeJson(watch, "sequence", "public.river_job_id_seq")["used"].isDouble());
        if (alert) {
            QS_CONTAINS(alert->finding.nextStep, advice);
            QCOMPARE(db.run(alert->finding.sql).size(), 1U);
        }
    }

    void graphileBurnsTaskIdsWithoutAddingRows()
    {
        Database db;
        Background::client("graphile-worker", {db.url()})->stop();
        const QString sequence =
            db.run("SELECT pg_get_serial_sequence('graphile_worker._private_tasks', 'id') s")[0].text("s");
        db.run("SELECT setval($1, 2140000000)", {sequence});
        Watch watch(db.url());
        QS_CONTAINS(watch.awaitAlert("sequence-exhausted").finding.summary, sequence + " is 99.6% used");

        db.run("INSERT INTO graphile_worker._private_tasks (identifier) SELECT 'emails' FROM generate_series(1, 1000) "
               "ON CONFLICT DO NOTHING");
        const Alert alert = shownAlert(watch, db, "sequence-exhausted");
        QCOMPARE(factOf(alert, "used").json.toInteger(), 2'140'001'000);
        QS_CONTAINS(alert.finding.summary, "runs out in");
        QVERIFY(gaugeJson(watch, "sequence", sequence)["runs_out_at"].isString());
        QS_CONTAINS(runQueuescope({"check", db.url(), "--for", "0s", "--format", "prometheus"}).out,
                    say("kind=\"sequence\",name=\"%1\"} 2140001000", sequence));
    }

    void aSequenceThatTheRoleMayNotReadIsNotCalledFine_data()
    {
        QTest::addColumn<int>("jobs");
        QTest::newRow("small") << 1;
        QTest::newRow("large") << 100'000;
    }

    void aSequenceThatTheRoleMayNotReadIsNotCalledFine()
    {
        QFETCH(int, jobs);
        Database db;
        db.runFile("river_layout");
        const QString role = "reader_" + db.url().section('/', -1);
        db.run(say("ALTER TABLE river_job ALTER id TYPE int; CREATE ROLE %1 LOGIN IN ROLE pg_monitor;"
                   "GRANT SELECT ON ALL TABLES IN SCHEMA public TO %1;"
                   "INSERT INTO river_job (state, finalized_at) SELECT 'completed', now() FROM generate_series(1, %2)",
                   role, jobs));
        Watch watch(db.urlFor(role));
        const QString grant = say("GRANT SELECT ON SEQUENCE public.river_job_id_seq TO %1;", role);
        watch.until(
            [&] { return watch.blindSpots().contains(grant) && gaugeJson(watch, "sequence")["quality"] != "unknown"; });
        QS_CONTAINS(watch.blindSpots(), grant);
        QCOMPARE(gaugeJson(watch, "sequence")["quality"].toString(), "lower_bound");
        QVERIFY(!watch.openAlert("sequence-exhausted"));

        db.run("SELECT setval('river_job_id_seq', 2140000000); INSERT INTO river_job (state) VALUES ('completed')");
        pollAfter(watch, 5min);
        QS_CONTAINS(shownAlert(watch, db, "sequence-exhausted").finding.summary, "at least 99.6% used");
        db.run(grant + "SELECT setval('river_job_id_seq', 2147483647)");
        QVERIFY(watch.until([&] { return watch.warnings().contains("has run out"); }));
        QS_CONTAINS(shownAlert(watch, db, "sequence-exhausted").finding.summary, "has run out");
    }

    void multixactsAndTransactionIds_data() { addOldestAndNewestRows(); }
    void multixactsAndTransactionIds()
    {
        QFETCH(int, major);
        Database db(major);
        db.runFile("fedify_layout");
        db.run("CREATE TABLE accounts AS SELECT 1 AS id");
        Watch watch(db.url());
        for (int i = 0; i < 3; ++i)
            db.run("BEGIN; SELECT FROM accounts FOR SHARE; SAVEPOINT s; UPDATE accounts SET id = 1; COMMIT");
        outlastHolds(watch);
        QCOMPARE(watch.warnings() + watch.blindSpots().remove("subtransaction counts: needs PostgreSQL 16 "), "");
        for (const char* kind : {"multixacts", "transaction_ids"}) {
            QVERIFY2(gaugeJson(watch, kind)["used_per_second"].toDouble() > 0, kind);
            QCOMPARE(gaugeJson(watch, kind)["limit"].toInteger(), 2'147'483'647);
        }

        // Spending the ids for real would take days. The lock keeps autovacuum from mending it.
        db.hold("psql", "BEGIN; LOCK accounts IN SHARE MODE");
        db.run("UPDATE pg_class SET relminmxid = (4294967296 - 1500000000)::text::xid WHERE relname = 'accounts'");
        pollAfter(watch, 1min);
        const Alert alert = shownAlert(watch, db, "multixact-wraparound");
        QS_CONTAINS(alert.finding.summary, "accounts is 70% of the way to multixact id wraparound");
        QVERIFY(!watch.openAlert("wraparound"));
        db.run("UPDATE pg_class SET relminmxid = (SELECT datminmxid FROM pg_database WHERE datname = "
               "current_database()) WHERE relname = 'accounts'");
    }

    void aSlotThatNobodyReadsKeepsWal()
    {
        const auto server = startServer({"max_slot_wal_keep_size=64MB"}, installedServers().firstKey());
        Database db(*server);
        db.runFile("fedify_layout");
        db.run("SELECT pg_create_physical_replication_slot('old_replica', true)");
        const auto writeSegments = [&](int segments) {
            for (int i = 0; i < segments; ++i)
                db.run("SELECT pg_logical_emit_message(true, 'test', 'x'), pg_switch_wal()");
        };
        Watch watch(db.url());
        outlastHolds(watch);
        QVERIFY(!watch.openAlert("wal-retained"));
        QCOMPARE(gaugeJson(watch, "retained_wal", "old_replica")["limit"].toInteger(), 64 << 20);

        writeSegments(5);
        const Alert alert = shownAlert(watch, db, "wal-retained");
        QCOMPARE(alert.finding.severity, Severity::Warning);
        QS_CONTAINS(alert.finding.summary, "nothing reads it");
        QS_CONTAINS(alert.finding.nextStep, "pg_drop_replication_slot('old_replica')");

        db.run("SELECT pg_replication_slot_advance('old_replica', pg_current_wal_lsn())");
        outlastHolds(watch);
        QVERIFY(watch.until([&] { return !watch.openAlert("wal-retained"); }));
        writeSegments(7);
        db.run("CHECKPOINT");
        QS_CONTAINS(shownAlert(watch, db, "wal-retained").finding.summary, "has lost the WAL");
    }

    void deadToastIsAnAlertOnlyWhereVacuumCannotCome()
    {
        QS_NEEDS_POSTGRES(14);
        Database db;
        db.runFile("fedify_layout");
        // To the monitor, this is a TOAST whose turn has not come yet.
        db.run("ALTER TABLE fedify_message_v2 SET (toast.autovacuum_vacuum_threshold = 1000000, "
               "toast.autovacuum_vacuum_insert_threshold = -1)");
        db.runAndFlush(payloads(40, 200) + "DELETE FROM fedify_message_v2");
        Watch watch(db.url(), "[rules.table-growing]\nwarning = 4");
        outlastHolds(watch);
        QVERIFY(gaugeJson(watch, "toast_size")["used"].toInteger() > 8'000'000);
        QVERIFY(!watch.openAlert("table-growing"));

        db.run("ALTER TABLE fedify_message_v2 SET (toast.autovacuum_enabled = off)");
        const Alert alert = shownAlert(watch, db, "table-growing");
        QS_CONTAINS(alert.finding.summary, "the TOAST of public.fedify_message_v2");
        QS_CONTAINS(alert.finding.cause, "Autovacuum is off for it");
        db.run("VACUUM (ANALYZE, PROCESS_TOAST false) fedify_message_v2");
        QCOMPARE(runQueuescope({"fix", db.url(), alert.finding.actions.value(0), "--apply"}).code, 0);
        outlastHolds(watch);
        QVERIFY(watch.until([&] { return !watch.openAlert("table-growing"); }));
    }

    void rowsInTheDefaultPartitionOfARange()
    {
        Database db;
        db.runFile("pg_boss_layout");
        db.run(readFile(sourcePath("tests/layouts/pgmq.sql")));
        const QString send =
            "INSERT INTO pgmq.q_burst (vt) SELECT now() + interval '1 day' FROM generate_series(1, 40)";
        db.runAndFlush("CREATE TABLE pgmq.q_burst (LIKE pgmq.q_emails INCLUDING ALL) PARTITION BY RANGE (msg_id);"
                       "CREATE TABLE pgmq.q_burst_p0 PARTITION OF pgmq.q_burst FOR VALUES FROM (0) TO (50);"
                       "CREATE TABLE pgmq.q_burst_default PARTITION OF pgmq.q_burst DEFAULT;"
                       "INSERT INTO pgboss.job (name) VALUES ('emails');" +
                       send);
        Watch watch(db.url());
        outlastHolds(watch);
        QVERIFY(!watch.openAlert("table-growing"));
        db.runAndFlush(send);
        QS_CONTAINS(shownAlert(watch, db, "table-growing").finding.summary, "pgmq.q_burst_default");
    }

    void aTableThatOnlyGrows_data()
    {
        QTest::addColumn<int>("rowsBefore");
        QTest::addColumn<QString>("eachTime");
        QTest::addColumn<QString>("cause");
        const QString add =
            "INSERT INTO fedify_message_v2 (message, delay) SELECT to_jsonb(repeat('x', 1500)), '2 days' "
            "FROM generate_series(1, 1000);";
        const QString churn = add + "DELETE FROM fedify_message_v2 WHERE delay = '2 days'";
        QTest::newRow("rows are kept") << 0 << add << "More rows are added than are deleted";
        QTest::newRow("space is not used again") << 0 << churn << "Autovacuum is off for it";
        QTest::newRow("a large table before its vacuum is due") << 25'000 << churn << "";
        QTest::newRow("one burst") << 0
                                   << add.repeated(4).replace(";", " WHERE NOT EXISTS (SELECT FROM burst);") +
                                          "INSERT INTO burst VALUES (1)"
                                   << "";
    }

    void aTableThatOnlyGrows()
    {
        QFETCH(int, rowsBefore);
        QFETCH(QString, eachTime);
        QFETCH(QString, cause);
        Database db;
        db.runFile("fedify_layout");
        db.runAndFlush(say("ALTER TABLE fedify_message_v2 SET (autovacuum_enabled = off); CREATE TABLE burst (n int);"
                           "INSERT INTO fedify_message_v2 (message, delay) SELECT to_jsonb(repeat('x', 1500)), '1 day' "
                           "FROM generate_series(1, %1)",
                           rowsBefore));
        Watch watch(db.url(), "[rules.table-growing]\nwarning = 2");
        for (int i = 0; i < 5; ++i) {
            QVERIFY(!watch.openAlert("table-growing"));
            db.runAndFlush(eachTime);
            pollAfter(watch, 7min);
        }
        outlastHolds(watch);
        const Alert* alert = watch.openAlert("table-growing");
        QVERIFY2((alert == nullptr) == cause.isEmpty(), qPrintable(gaugeTable(watch.sample()).toText()));
        if (alert) {
            QS_CONTAINS(alert->finding.cause, cause);
            QCOMPARE(alert->finding.severity, eachTime.contains("DELETE") ? Severity::Warning : Severity::Info);
        }
    }
};

QS_SUITE(GaugesTest)
#include "tst_Gauges.moc"
