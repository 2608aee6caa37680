#include "tests/support/otherstores.h"
#include "tests/support/sidecars.h"
#include "tests/support/suite.h"

#include <QTemporaryDir>

class RoutesTest : public QObject
{
    Q_OBJECT

    QTemporaryDir m_files;

private slots:
    void runsThePasswordCommandAtEachConnect()
    {
        const auto server = startServer();
        Database db(*server);
        db.runFile("fedify_layout");
        requirePassword(db, *server, "first secret");
        const QString token = m_files.filePath("token");
        writeFile(token, "first secret\r\n");
        Watch watch("prod", say("[[source]]\nname = 'prod'\nurl = '%1'\npassword_command = 'cat %2'",
                                db.urlFor("watcher"), token));
        QCOMPARE(watch.sample().connectionError, "");

        db.run("ALTER ROLE watcher PASSWORD 'second'; SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE "
               "usename = 'watcher'");
        QVERIFY(watch.until([&] { return watch.sample().connectionError.contains("authentication failed"); }));
        writeFile(token, "second");
        QVERIFY(watch.until([&] { return watch.sample().isConnected(); }));

        const Watch failing(
            "x", say("[[source]]\nname = 'x'\nurl = '%1'\npassword_command = 'echo hunter2; echo hunter2 >&2; exit 7'",
                     db.url()));
        QS_CONTAINS(failing.sample().connectionError, "password_command exited with 7");
        QVERIFY(!failing.sample().connectionError.contains("hunter2"));
    }

    void watchesAndFixesThroughABastion()
    {
        const auto server = startServer();
        Database db(*server);
        db.runFile("fedify_layout");
        requirePassword(db, *server, "from pgpass");
        // The tunnel has another port, and a service hides the real one.
        writeFile(qEnvironmentVariable("PGPASSFILE"),
                  say("127.0.0.1:%1:*:watcher:from pgpass\n", server->port()).toUtf8());
        writeFile(m_files.filePath("services"), say("[far]\nhost=127.0.0.1\nport=%1\nuser=watcher\ndbname=%2\n",
                                                    server->port(), db.url().section('/', -1))
                                                    .toUtf8());
        qputenv("PGSERVICEFILE", m_files.filePath("services").toUtf8());

        Bastion bastion;
        const QString toml = "[[source]]\nname = 'far'\nurl = 'service=far'\n" + bastion.toml();
        Watch watch("far", toml);
        QCOMPARE(watch.sample().connectionError, "");
        QCOMPARE(watch.sample().queues.size(), 1);

        writeFile(m_files.filePath("far.toml"), toml.toUtf8());
        const Finished fix =
            runQueuescope({"fix", "far", "tune-autovacuum", "--apply", "--config", m_files.filePath("far.toml")});
        QVERIFY2(fix.code == 0 && fix.out.contains("Done"), qUtf8Printable(fix.out + fix.err));

        bastion.stop();
        db.run("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'watcher'");
        QVERIFY(watch.until([&] { return watch.sample().connectionError.contains("the SSH tunnel failed"); }));
        bastion.start();
        QVERIFY(watch.until([&] { return watch.sample().isConnected(); }));
    }

    void reachesOtherStoresThroughABastion()
    {
        const Bastion bastion;
        for (const QString kind : {"mysql", "redis"}) {
            const AnyStore store(kind);
            const Watch watch("far", say("[[source]]\nname = 'far'\nurl = '%1'\n%2",
                                         kind == u"redis" ? store.secureUrl() : store.url(), bastion.toml()));
            QCOMPARE(watch.sample().connectionError, "");
        }
    }

    void leavesNothingOnAPooledConnection()
    {
        const auto server = startServer();
        Database db(*server);
        db.runFile("pg_boss_layout");
        addBossJobs(db, "emails", 7, 1s);
        const Bouncer bouncer(*server);
        const QString pooled = bouncer.reroute(db.url());

        PgConnection other(ConnectionSpec::parse(pooled), "application");
        const auto state = [&] {
            return other
                .execute(
                    {"SELECT pg_backend_pid() || string_agg(name || setting, ',' ORDER BY name) || (SELECT count(*) "
                     "FROM pg_prepared_statements) AS state FROM pg_settings"})
                .at(0)
                .text("state");
        };
        const QString before = state();
        // The broken description makes a transaction fail at each poll.
        db.run("CREATE TABLE broken (id int)");
        Watch watch(pooled, "[[system]]\nname = 'broken'\ntable = 'broken'\nready = 'nonsense'");
        watch.during(2s);
        QCOMPARE(watch.queue("emails").ready.value(), 7);
        QCOMPARE(state(), before);
        other.execute({"INSERT INTO broken VALUES (1)"});

        const Finished fix = runQueuescope({"fix", pooled, "tune-autovacuum", "--apply"});
        QCOMPARE(fix.code, 1);
        QS_CONTAINS(fix.out, "goes through a pooler");
    }

    void saysOnAStandbyWhatBelongsToThePrimary()
    {
        const auto primary = startServer();
        Database db(*primary);
        db.runFile("pg_boss_layout");
        const auto standby = startStandby(*primary);
        addBossJobs(db, "emails", 9, 1s);
        const QString url = standby->url(db.url().section('/', -1));
        Watch watch(url);
        QVERIFY(watch.until([&] { return watch.queue("emails").ready.ifKnown().value_or(0) == 9; }));
        QVERIFY(!watch.sample().tables.at(0).deadTuples.isKnown());
        QS_CONTAINS(watch.blindSpots(),
                    "dead tuples, vacuum and table counters: this is a standby; they belong to the primary");
        QS_CONTAINS(watch.blindSpots(), "the primary's sessions, locks and xmin horizon");

        PgConnection(ConnectionSpec::parse(url), "test").execute({"SELECT pg_wal_replay_pause()"});
        addBossJobs(db, "emails", 1, 1s);
        QVERIFY(watch.until([&] { return watch.blindSpots().contains("its jobs are as the primary had them"); }));
    }
};

QS_SUITE(RoutesTest)
#include "tst_Routes.moc"
