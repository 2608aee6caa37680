#include "models/plans/journal.h"
#include "tests/support/suite.h"
#include "tests/support/upgradeload.h"

class FixTest : public QObject
{
    Q_OBJECT

    static constexpr auto outboxConfig = "[[system]]\nname='o'\ntable='\"Out box\"'\nqueue='topic'\nready='sent_at IS "
                                         "NULL'\nfetch_order='priority DESC, id'\n";
    static constexpr auto invalidIndexes = "SELECT count(*) n FROM pg_index WHERE NOT indisvalid";

    static QString outcome(const Finished& run)
    {
        return say("%1 %2: %3%4", run.code, run.json()["status"].toString(), run.json()["message"].toString(),
                   run.json().isEmpty() ? run.err : "");
    }

    static QString indexesOf(Database& db)
    {
        return db
            .run("SELECT string_agg(indexdef, '; ' ORDER BY indexname) AS all FROM pg_indexes WHERE schemaname = "
                 "'public'")[0]
            .text("all");
    }

    static void fillFedify(Database& db, int messages)
    {
        runClient("fedify", {db.url(), "fill", "fedify_message_v2"});
        db.runAndFlush(
            say("INSERT INTO fedify_message_v2 (message, created) SELECT to_jsonb(repeat('x', 200)), clock_timestamp()"
                " - interval '1 h' FROM generate_series(1, %1); ANALYZE",
                messages));
    }

private slots:
    void givesFedifyItsIndexUnderItsOwnName()
    {
        Database db;
        fillFedify(db, 50'000);
        const auto consumers = Background::client("fedify", {db.url(), "consume"});
        const QString before = indexesOf(db);
        QS_CONTAINS(runFix(db.url(), {}).out, "\"rebuild-fetch-index:public.fedify_message_v2\"");
        QS_CONTAINS(runQueuescope({"fix", db.url(), "rebuild-fetch-index"}).out, "CREATE INDEX CONCURRENTLY");
        QCOMPARE(indexesOf(db), before);

        const Finished run = runFix(db.url(), {"rebuild-fetch-index", "--apply"});
        QVERIFY(proofRatio(run, "buffers") >= 20);
        QS_CONTAINS(indexesOf(db), "idx_fedify_mq_created_672be99c ON public.fedify_message_v2 USING btree (created)");
        QS_CONTAINS(outcome(runFix(db.url(), {"rebuild-fetch-index", "--apply"})), "0 nothing-to-do");
        QS_CONTAINS(outcome(runFix(db.url(), {"rebuild-fetch-index", "--undo", "--apply"})), "0 done");
        QCOMPARE(indexesOf(db), before);
        QS_CONTAINS(outcome(runFix(db.url(), {"rebuild-fetch-index", "--undo", "--apply"})), "0 nothing-to-do");
        QCOMPARE(consumers->stop().err, "");

        const auto journal = Journal().read(Watch(db.url()).sample().server->identity);
        QCOMPARE(journal.size(), 2U);
        QVERIFY(!journal[0].result.proof.empty() && journal[1].undo);
    }

    void undoesOneTableOfARunOverSeveral()
    {
        Database db;
        createDemoLayouts(db);
        const auto tuned = [&] {
            return db.number(
                "SELECT count(*) n FROM pg_class WHERE 'autovacuum_vacuum_cost_limit=2000' = ANY (reloptions)");
        };
        QS_CONTAINS(outcome(runFix(db.url(), {"tune-autovacuum", "--apply"})), "0 done");
        QCOMPARE(tuned(), 5);
        QS_CONTAINS(outcome(runFix(db.url(), {"tune-autovacuum:pgboss.job", "--undo", "--apply"})), "0 done");
        QCOMPARE(tuned(), 4);
        QS_CONTAINS(outcome(runFix(db.url(), {"tune-autovacuum", "--undo", "--apply"})), "0 done");
        QCOMPARE(tuned(), 0);
    }

    void swapsOutTheRightNameWithTheWrongShape()
    {
        Database db;
        const QTemporaryDir files;
        writeFile(files.filePath("c.toml"), outboxConfig);
        db.run("CREATE TABLE \"Out box\" (id int, topic text, priority int, sent_at timestamptz);"
               "CREATE INDEX \"Out box_fetch\" ON \"Out box\" (priority) INCLUDE (id)");
        const QString before = indexesOf(db);
        const QStringList rebuild{"rebuild-fetch-index", "--apply", "--config", files.filePath("c.toml")};
        QS_CONTAINS(outcome(runFix(db.url(), rebuild)), "0 done");
        QCOMPARE(indexesOf(db), "CREATE INDEX \"Out box_fetch\" ON public.\"Out box\" USING btree (topic, priority "
                                "DESC, id) WHERE (sent_at IS NULL)");
        QS_CONTAINS(outcome(runFix(db.url(), rebuild + QStringList{"--undo"})), "0 done");
        QCOMPARE(indexesOf(db), before);
    }

    void waitsInTheOpenAloneAndCleansUpAfterACancelOrAKill()
    {
        QS_NEEDS_POSTGRES(14);
        Database db;
        fillFedify(db, 100);
        const int reader = db.hold("reporting", "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
        const QStringList rebuild{"fix", db.url(), "rebuild-fetch-index", "--apply"};
        QS_CONTAINS(runFix(db.url(), {"rebuild-fetch-index"}).out, say("may wait for pid %1", reader));

        for (const bool killed : {false, true}) {
            Background first(programPath(), rebuild);
            QString progress;
            QTRY_VERIFY_WITH_TIMEOUT((progress += first.process().readAllStandardError())
                                         .contains(say("waiting for pid %1 (reporting", reader)),
                                     30'000);
            if (killed) {
                first.process().kill();
                first.process().waitForFinished();
                QCOMPARE(db.number(invalidIndexes), 1);
            } else {
                QS_CONTAINS(outcome(runFix(db.url(), {"rebuild-fetch-index", "--apply"})),
                            "1 refused: Refused: Another action is already running");
                const Finished cancelled = first.stop();
                QS_CONTAINS(cancelled.out, "Cancelled");
                QCOMPARE(cancelled.code, 1);
                QCOMPARE(db.number(invalidIndexes), 0);
            }
        }
        db.waitUntil("NOT EXISTS (SELECT FROM pg_stat_activity WHERE application_name = 'queuescope action')");
        db.dismiss("reporting");
        QS_CONTAINS(outcome(runFix(db.url(), {"rebuild-fetch-index", "--apply"})), "0 done");
        QCOMPARE(db.number(invalidIndexes), 0);
    }

    void aStepThatNeedsAHeavyLockNeverMakesWorkersQueue()
    {
        Database db;
        runClient("pg-boss", {"12.29", db.url(), "fill"});
        db.hold("psql", "BEGIN; LOCK pgboss.queue IN ACCESS SHARE MODE");
        Background fix(programPath(), {"fix", db.url(), "upgrade-pg-boss", "--apply"});
        db.waitUntil("EXISTS (SELECT FROM pg_locks WHERE NOT granted AND relation = 'pgboss.queue'::regclass)");
        // Had it kept its place in the lock's queue, this would wait for psql for ever.
        QCOMPARE(db.number("SELECT count(*) n FROM pgboss.queue WHERE name = 'emails'"), 1);
        db.dismiss("psql");
        db.waitUntil("SELECT version = 40 FROM pgboss.version");
        QVERIFY(fix.process().waitForFinished(60'000));
        QCOMPARE(fix.process().exitCode(), 0);
    }

    void refusesInPreflight()
    {
        const auto primary = startServer();
        Database db(*primary);
        fillFedify(db, 1);
        db.run("CREATE ROLE watcher LOGIN IN ROLE pg_monitor; GRANT SELECT ON fedify_message_v2 TO watcher");
        const auto standby = startStandby(*primary);
        const QTemporaryDir files;
        writeFile(files.filePath("c.toml"),
                  say("[[source]]\nname='prod'\nurl='%1'\nread_only=true", db.url()).toUtf8());
        const QStringList rebuild{"rebuild-fetch-index", "--apply", "--config", files.filePath("c.toml")};

        QS_CONTAINS(outcome(runFix("prod", rebuild)), "1 refused: Refused: This source is read-only");
        QS_CONTAINS(outcome(runFix(standby->url(db.url().section('/', -1)), rebuild)),
                    "1 refused: Refused: This server is a standby");
        QS_CONTAINS(outcome(runFix(db.urlFor("watcher"), rebuild)),
                    "1 refused: Refused: Role watcher lacks the privilege");
        QS_CONTAINS(outcome(runFix(db.url(), {"vacuum:nope; DROP TABLE x", "--apply"})), "is not a queue table");
        QCOMPARE(runFix(db.url(), {"explode"}).code, 3);
        QCOMPARE(runFix(db.url(), {"vacuum", "--set", "speed=11"}).code, 3);
        QCOMPARE(runFix(db.url(), {"--apply"}).code, 3);
        QS_CONTAINS(outcome(runFix(db.urlFor("watcher"), rebuild + QStringList{"--set", "role=postgres"})), "0 done");
    }

    void releasesTheHorizonThenVacuumsThenRebuilds()
    {
        Database db;
        db.runFile("boringnode_layout");
        db.run("ALTER TABLE queue_jobs SET (autovacuum_enabled = off, autovacuum_vacuum_threshold = 77, fillfactor = "
               "90); CREATE TABLE notes (n int)");
        const int holder = db.hold("reporting", "BEGIN; INSERT INTO notes VALUES (1)");
        db.runAndFlush(sqlFile("demo/incident_bloat"));
        db.hold("bystander", "BEGIN; SELECT 1");
        db.waitUntil(say("SELECT xact_start < now() - interval '3 s' FROM pg_stat_activity WHERE pid = %1", holder));

        const QJsonArray offered = runFix(db.url(), {}).json()["actions"].toArray();
        QCOMPARE(offered[0]["id"].toString(), say("terminate-session:%1", holder));
        QCOMPARE(offered[1]["id"].toString(), "vacuum:public.queue_jobs");
        QS_CONTAINS(runFix(db.url(), {"vacuum"}).out, "vacuum is useless");
        QS_CONTAINS(outcome(runFix(db.url(), {say("cancel-query:%1", holder), "--apply"})), "Use terminate-session");
        const Finished ended = runFix(db.url(), {"terminate-session", "--apply"});
        QS_CONTAINS(ended.out, "has written");
        QS_CONTAINS(ended.out, "It locks notes (RowExclusiveLock)");
        QCOMPARE(db.run("SELECT string_agg(application_name, '') AS open FROM pg_stat_activity WHERE state = 'idle in "
                        "transaction'")[0]
                     .text("open"),
                 "bystander");
        QS_CONTAINS(outcome(runFix(db.url(), {say("terminate-session:%1", holder), "--apply"})), "0 nothing-to-do");

        QVERIFY(proofRatio(runFix(db.url(), {"vacuum", "--apply"}), "dead tuples") >= 100'000);
        QS_CONTAINS(outcome(runFix(db.url(), {"vacuum:public.queue_jobs", "--apply"})), "0 nothing-to-do");
        db.run("CREATE INDEX queue_jobs_pkey_ccnew ON queue_jobs (id); UPDATE pg_index SET indisvalid = false WHERE "
               "indexrelid = 'queue_jobs_pkey_ccnew'::regclass");
        QVERIFY(proofRatio(runFix(db.url(), {"reindex", "--apply"}), "size of the indexes") >= 5);
        QCOMPARE(db.number(invalidIndexes), 0);
        QS_CONTAINS(outcome(runFix(db.url(), {"reindex", "--apply"})), "0 nothing-to-do");

        const auto options = [&] {
            return db
                .run("SELECT ARRAY(SELECT unnest(reloptions) ORDER BY 1) AS o FROM pg_class WHERE relname = "
                     "'queue_jobs'")[0]
                .text("o");
        };
        const QString before = options();
        QS_CONTAINS(outcome(runFix(db.url(), {"tune-autovacuum", "--apply"})), "0 done");
        QS_CONTAINS(options(), "autovacuum_enabled=true");
        QS_CONTAINS(outcome(runFix(db.url(), {"tune-autovacuum", "--apply"})), "0 nothing-to-do");
        QS_CONTAINS(outcome(runFix(db.url(), {"tune-autovacuum", "--undo", "--apply"})), "0 done");
        QCOMPARE(options(), before);
    }

    void dropsInvalidIndexesButNotOneThatIsBeingBuilt()
    {
        Database db;
        db.runFile("fedify_layout");
        db.run("INSERT INTO fedify_message_v2 (message, ordering_key) VALUES ('1', 'same'), ('2', 'same')");
        const QString before = indexesOf(db);
        const QStringList drop{"drop-invalid-indexes:public.fedify_message_v2", "--apply"};
        QVERIFY_THROWS_EXCEPTION(
            SqlError, db.run("CREATE UNIQUE INDEX CONCURRENTLY \"By key\" ON fedify_message_v2 (ordering_key)"));
        db.hold("reporting", "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
        db.run("SET statement_timeout = '500ms'");
        QVERIFY_THROWS_EXCEPTION(SqlError, db.run("REINDEX TABLE CONCURRENTLY fedify_message_v2"));
        db.run("RESET statement_timeout");
        // The failed build, and a copy of each of the two indexes and of the TOAST's.
        QCOMPARE(db.number(invalidIndexes), 4);

        db.repeat("migration", "CREATE INDEX CONCURRENTLY wanted ON fedify_message_v2 (delay)", 1h);
        db.waitUntil("EXISTS (SELECT FROM pg_index WHERE indexrelid = to_regclass('wanted'))");
        QS_CONTAINS(outcome(runFix(db.url(), drop)), "0 nothing-to-do");
        db.dismiss("reporting");
        db.waitUntil("NOT EXISTS (SELECT FROM pg_stat_progress_create_index)");

        QS_CONTAINS(runFix(db.url(), {}).out, '"' + drop.front() + '"');
        const Finished run = runFix(db.url(), drop);
        QS_CONTAINS(outcome(run), "0 done");
        QS_CONTAINS(run.json()["left_to_you"][0].toString(), "CREATE UNIQUE INDEX \"By key\"");
        QCOMPARE(db.number(invalidIndexes), 0);
        db.run("DROP INDEX wanted");
        QCOMPARE(indexesOf(db), before);
        QS_CONTAINS(outcome(runFix(db.url(), drop)), "0 nothing-to-do");
    }

    void cancelsOnlyTheQueryThatWasConfirmed()
    {
        Database db;
        db.runFile("fedify_layout");
        db.repeat("analyst", "SELECT pg_sleep(500)", 1h);
        const QString analyst = "FROM pg_stat_activity WHERE application_name = 'analyst' AND state = 'active'";
        db.waitUntil(say("EXISTS (SELECT %1)", analyst));
        const Config config = configFrom();
        const Fixer fixer = Source::resolve(db.url(), config).fixer(config);
        const Plan plan = fixer.plan({{"cancel-query", QString::number(db.number("SELECT pid n " + analyst))}});

        Plan ofAnEarlierSession = plan;
        ofAnEarlierSession.steps.at(0).sql.replace("::bigint = 1", "::bigint = 2");
        QS_CONTAINS(fixer.apply(ofAnEarlierSession, {}, [](auto&) {}).message, "has changed since");
        QCOMPARE(db.number("SELECT count(*) n " + analyst), 1);
        const Result result = fixer.apply(plan, {}, [](auto&) {});
        QVERIFY2(result.status == Result::Done, qPrintable(result.message));
        QCOMPARE(result.proof.at(0).before, "active");
    }

    void theJournalSurvivesATornLineAndRefusesANewerFormat()
    {
        const Journal journal;
        journal.append({.run = "1", .database = "torn"});
        const QString path = qEnvironmentVariable("XDG_DATA_HOME") + "/queuescope/journal.jsonl";
        const QByteArray whole = readFile(path).toUtf8();
        writeFile(path, whole + "{\"format\":1,\"run\":\"2");
        journal.append({.run = "3", .database = "torn"});
        QCOMPARE(journal.read("torn").size(), 2U);
        writeFile(path, whole + "{\"format\":2}\n");
        QVERIFY_THROWS_EXCEPTION(Error, journal.read("torn"));
        writeFile(path, whole);
    }
};

QS_SUITE(FixTest)
#include "tst_Fix.moc"
