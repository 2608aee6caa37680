#include "tests/support/skipahead.h"
#include "tests/support/suite.h"

/// A standby shows the jobs as they once were, and must say when that is not now.
class StandbyTest : public QObject
{
    Q_OBJECT

    struct Pair {
        explicit Pair(int major) : primary(startServer({"autovacuum=off"}, major)), db(*primary)
        {
            db.runFile("fedify_layout");
            db.run("CREATE ROLE plain LOGIN; GRANT SELECT ON fedify_message_v2 TO plain");
            standby = std::make_unique<PgServer>(
                PgServer::Setup{installedServers()[major], {}, true, primary->url("postgres")});
            url = standby->url(db.url().section('/', -1));
            copy = std::make_unique<Stage>(ConnectionSpec::parse(url));
        }

        void awaitOnStandby(const QString& condition) const
        {
            const auto holds = [&] { return copy->run(say("SELECT (%1) AS met", condition)).at(0).flag("met"); };
            if (!QTest::qWaitFor(holds, 90'000))
                throw Error("never came true: " + condition);
        }

        /// Adds a job that is not due, and waits until the standby has received it.
        void write()
        {
            db.run("INSERT INTO fedify_message_v2 (message, delay) VALUES ('1', '1 day')");
            awaitOnStandby("pg_last_wal_receive_lsn() >= " +
                           quoteLiteral(db.run("SELECT pg_current_wal_flush_lsn() l")[0].text("l")));
        }

        std::unique_ptr<PgServer> primary;
        Database db;
        std::unique_ptr<PgServer> standby;
        QString url;
        std::unique_ptr<Stage> copy;
    };

private slots:
    void idleThenPausedThenDelayedThenCutOff_data() { addOldestAndNewestRows(); }
    void idleThenPausedThenDelayedThenCutOff()
    {
        QFETCH(int, major);
        Pair pair(major);
        pair.write();
        pair.awaitOnStandby("EXISTS (SELECT FROM fedify_message_v2)");
        Watch watch(pair.url, "[rules.standby-behind]\nwarning = '1s'");
        Watch plain(QString(pair.url).replace("postgres@", "plain@"));
        pair.awaitOnStandby("pg_last_xact_replay_timestamp() < now() - interval '1.5 s'");
        for (Watch* each : {&watch, &plain}) {
            outlastHolds(*each);
            QCOMPARE(each->warnings() + each->sample().whyJobsAreOld, "");
            QVERIFY2(each->sample().health().replay->lag.isKnown(), qPrintable(each->blindSpots()));
        }

        pair.copy->run("SELECT pg_wal_replay_pause()");
        pair.write();
        pair.write();
        QS_CONTAINS(shownAlert(watch, *pair.copy, "standby-behind").finding.summary, "replay is paused");
        QS_CONTAINS(watch.sample().whyJobsAreOld, "paused");
        pair.copy->run("SELECT pg_wal_replay_resume()");
        pair.awaitOnStandby("(SELECT count(*) FROM fedify_message_v2) = 3");
        outlastHolds(watch);
        QVERIFY(
            watch.until([&] { return !watch.openAlert("standby-behind") && watch.sample().whyJobsAreOld.isEmpty(); }));

        pair.copy->run("ALTER SYSTEM SET recovery_min_apply_delay = '1h'");
        pair.copy->run("SELECT pg_reload_conf()");
        // A commit may still slip through before replay has read the setting.
        QVERIFY(watch.until([&] {
            pair.write();
            pollAfter(watch, 10s);
            return watch.sample().whyJobsAreOld.contains("behind its primary");
        }));
        QS_CONTAINS(shownAlert(watch, *pair.copy, "standby-behind").finding.cause, "recovery_min_apply_delay");

        pair.primary->stop();
        pair.awaitOnStandby("NOT EXISTS (SELECT FROM pg_stat_wal_receiver)");
        for (Watch* each : {&watch, &plain}) {
            QS_CONTAINS(shownAlert(*each, *pair.copy, "standby-behind").finding.summary, "cut off from its primary");
            QS_CONTAINS(each->sample().whyJobsAreOld, "cut off");
        }
    }

    /// Aurora's replicas share the primary's storage: they have no WAL receiver, and refuse the WAL functions.
    void aReplicaThatRefusesTheWalFunctionsIsNotCalledCutOff()
    {
        Pair pair(newestMajor());
        pair.db.run("GRANT pg_monitor TO plain; REVOKE ALL ON FUNCTION pg_last_wal_receive_lsn FROM PUBLIC");
        pair.write();
        pair.awaitOnStandby("EXISTS (SELECT FROM fedify_message_v2)");
        QCOMPARE(runQueuescope({"fix", pair.db.urlFor("plain")}).code, 0);
        pair.primary->stop();
        pair.awaitOnStandby("NOT EXISTS (SELECT FROM pg_stat_wal_receiver)");
        Watch watch(QString(pair.url).replace("postgres@", "plain@"));
        outlastHolds(watch);
        QCOMPARE(watch.warnings() + watch.sample().whyJobsAreOld, "");
        QS_CONTAINS(watch.blindSpots(), "how far this standby is behind: permission denied");
        QVERIFY(watch.sample().server->isStandby && !watch.sample().tables.at(0).deadTuples.isKnown());
        QCOMPARE(formatReading(watch.queue("fedify_message_v2").scheduled), "1");
    }
};

QS_SUITE(StandbyTest)
#include "tst_Standby.moc"
