#include "models/libraries/boringnode/scheduledates.h"
#include "tests/support/otherstores.h"
#include "tests/support/suite.h"
#include "tests/support/upgradeload.h"

#include <QRandomGenerator>

class BoringnodeTest : public QObject
{
    Q_OBJECT

    static void addStoreRows(const QStringList& kinds = {"postgres", "mysql", "sqlite", "redis"})
    {
        QTest::addColumn<QString>("kind");
        for (const QString& kind : kinds)
            QTest::newRow(qPrintable(kind)) << kind;
    }

    /// Its status, message and preflight.
    static QString upgrade(const AnyStore& store, const QStringList& more = {})
    {
        const Finished run = runFix(store.url(), QStringList{"upgrade-boringnode", "--apply"} + more);
        QString said = say("%1: %2%3", run.json()["status"].toString(), run.json()["message"].toString(),
                           run.json().isEmpty() ? run.err : "");
        for (const auto& check : run.json().value("plan")["preflight"].toArray())
            said += '\n' + check.toObject()["text"].toString();
        return said;
    }

    static inline const QStringList tokyo{"--set", "timezone=Asia/Tokyo"};
    static inline const QStringList forced = tokyo + QStringList{"--set", "force=true"};

private slots:
    void watchesEachStore_data() { addStoreRows(); }
    void watchesEachStore()
    {
        QFETCH(QString, kind);
        AnyStore store(kind);
        for (const char* scenario : {"fill", "oldJob", "schedules"})
            store.client(scenario);
        Watch watch(kind == u"redis" ? store.secureUrl() : store.url());
        const QueueStats queue = watch.queue("media");
        QCOMPARE(
            QList<qint64>({queue.ready.value(), queue.scheduled.value(), queue.running.value(), queue.failed.value()}),
            QList<qint64>({8, 3, 2, 1}));
        QVERIFY(queue.ready.isExact() && queue.oldestReady.value() >= 1h && queue.oldestReady.value() < 65min);
        QS_CONTAINS(watch.awaitAlert("backlog-age").finding.summary, "media is 60 min behind");
        QS_CONTAINS(watch.awaitAlert("schedule-overdue").finding.summary, "schedule x");
        const auto schedules = watch.sample().tables.at(0).schema->boringnode.value_or(BoringnodeState()).schedules;
        QCOMPARE(std::count_if(schedules.begin(), schedules.end(), [](auto& each) { return each.paused; }), 1);

        store.query(kind == u"redis" ? "DEL|app[1]:jobs::media::active"
                                     : "DELETE FROM queue_jobs WHERE status = 'active'");
        const Alert stall = watch.awaitAlert("consumer-stalled");
        QCOMPARE(stall.causes.at(0).rule, "upgrade-pending");
        QCOMPARE(watch.verdict().action, "upgrade-boringnode");
        if (kind == u"redis")
            QVERIFY(!store.query("INFO|commandstats")[0][0].contains("cmdstat_keys"));
    }

    void aBusyQueueShowsThroughputAndNoWarning_data() { addStoreRows({"mysql", "redis"}); }
    void aBusyQueueShowsThroughputAndNoWarning()
    {
        QFETCH(QString, kind);
        AnyStore store(kind);
        store.client("schedules");
        store.query(kind == u"redis" ? "SREM|app[1]:schedules::index|x" : "DELETE FROM queue_schedules WHERE id = 'x'");
        const auto worker = Background::client("boringnode", {store.url(), "work"});
        Watch watch(store.url());
        QVERIFY(watch.until([&] {
            return watch.queueNames().contains("busy") && watch.queue("busy").jobsOut.ifKnown().value_or(0) > 1;
        }));
        watch.during(4s);
        QCOMPARE(watch.warnings(), "");
        QS_CONTAINS(upgrade(store, tokyo), "refused: Refused: 0.7 seems to be running still");
    }

    void upgradesAndUndoesExactly_data() { addStoreRows(); }
    void upgradesAndUndoesExactly()
    {
        QFETCH(QString, kind);
        const bool redis = kind == u"redis";
        AnyStore store(kind);
        store.client("fill");
        store.client("schedules");
        const QString jobs = store.dump(redis ? "jobs::" : "queue_jobs");
        const auto schedules = [&] { return store.dump(redis ? "schedules::" : "queue_schedules"); };
        const QString original = schedules();
        QS_CONTAINS(runFix(store.url(), {}).out, "\"upgrade-boringnode\"");
        QS_CONTAINS(upgrade(store, tokyo), "worker-1 holds a fresh lease");
        QCOMPARE(schedules(), original);

        QS_CONTAINS(upgrade(store, forced), "done: ");
        if (redis) {
            QCOMPARE(store.query("ZRANGE|app[1]:schedules::due|0|-1|WITHSCORES")[0],
                     QStringList({"x", "1625122800000", "data::x", "2083996800000", "due", "2083996800000"}));
            for (const char* id : {"x", "data::x", "due", "it's paused"})
                QCOMPARE(store.query(say("HGET|app[1]:schedules::data::%1|id", id))[0][0], id);
            QCOMPARE(store.query("EXISTS|app[1]:schedules::x")[0][0], "0");
        } else {
            QCOMPARE(store.query("SELECT next_run_at, last_run_at FROM queue_schedules WHERE id = 'x'")[0],
                     QStringList({"1625122800000", {}}));
            QCOMPARE(schedules().count(QRegularExpression("(_date|_at)\\W+bigint")), 5);
            QVERIFY2(schedules().contains(
                         QRegularExpression("created_at\\W+bigint((\\(20\\))? NOT NULL,|\\|NO\\|\n|\\|1\\|\\|)")),
                     qPrintable(schedules()));
            QVERIFY(schedules().contains(QRegularExpression("\\(\\W?status\\W+next_run_at\\W?\\)")));
        }
        QS_CONTAINS(upgrade(store, forced), "nothing-to-do");
        QVERIFY(!Watch(store.url()).openAlert("upgrade-pending"));

        QS_CONTAINS(upgrade(store, forced + QStringList{"--undo"}), "done: ");
        QCOMPARE(schedules(), original);
        QS_CONTAINS(upgrade(store, forced), "done: ");
        store.query(redis ? "HSET|app[1]:schedules::data::x|next_run_at|1"
                          : "UPDATE queue_schedules SET next_run_at = 1 WHERE id = 'x'");
        QS_CONTAINS(upgrade(store, forced + QStringList{"--undo"}), "refused: Refused: The schedules have changed");
        QCOMPARE(store.dump(redis ? "jobs::" : "queue_jobs"), jobs);
    }

    void neverGuessesAZone()
    {
        AnyStore store("postgres");
        store.client("schedules");
        // As Kysely has them.
        for (const char* column : {"from_date", "to_date", "next_run_at", "last_run_at", "created_at"})
            store.query(say("ALTER TABLE queue_schedules ALTER %1 TYPE timestamp USING %1 AT TIME ZONE 'Europe/Paris'",
                            column));
        store.query(
            "UPDATE queue_schedules SET from_date = '2025-10-26 02:30', to_date = '2026-03-29 02:30' WHERE id = 'x'");
        const QString original = store.dump("queue_schedules");
        const QString unset = upgrade(store);
        QS_CONTAINS(unset, "refused: Refused: These dates carry no zone");
        QS_CONTAINS(unset, "suggests Europe/Paris");
        QS_CONTAINS(upgrade(store, {"--set", "timezone=Mars/Olympus"}),
                    "refused: Refused: \"Mars/Olympus\" is not a known");
        QS_CONTAINS(runFix(store.url(), QStringList{"upgrade-boringnode"} + tokyo).out, "contradicts Asia/Tokyo");
        QCOMPARE(store.dump("queue_schedules"), original);

        const QString done = upgrade(store, {"--set", "timezone=Europe/Paris"});
        QS_CONTAINS(done, "ambiguous; the first is taken, 2025-10-26T00:30:00.000Z");
        QS_CONTAINS(done, "impossible; it takes the offset from before the change, 2026-03-29T01:30:00.000Z");
        QCOMPARE(store.query("SELECT from_date, next_run_at FROM queue_schedules WHERE id = 'x'")[0],
                 QStringList({"1761438600000", "1625122800000"}));
    }

    void finishesAHalfWayOrEmptyTable_data() { addStoreRows({"postgres", "mysql", "sqlite"}); }
    void finishesAHalfWayOrEmptyTable()
    {
        QFETCH(QString, kind);
        AnyStore store(kind);
        store.client("oldJob");
        QS_CONTAINS(upgrade(store, tokyo), "done: ");
        QS_CONTAINS(upgrade(store, {"--undo"}), "done: ");

        store.client("schedules");
        for (const char* change :
             {"ADD from_date__epoch bigint", "DROP COLUMN from_date", "ADD next_run_at__epoch bigint"})
            store.query(say("ALTER TABLE queue_schedules %1", change));
        store.query("UPDATE queue_schedules SET from_date__epoch = 42");
        QCOMPARE(factOf(Watch(store.url()).awaitAlert("upgrade-pending"), "layout").text, "half-way");
        QS_CONTAINS(upgrade(store, forced), "done: ");
        QCOMPARE(store.query("SELECT from_date, next_run_at FROM queue_schedules WHERE id = 'x'")[0],
                 QStringList({"42", "1625122800000"}));
        QVERIFY(!store.dump("queue_schedules").contains("__epoch"));
    }

    void mySqlResumesAfterAKillAtAnyStepAndWidens()
    {
        AnyStore store("mysql");
        store.client("fill");
        store.client("schedules");
        const Config config = configFrom();
        const Fixer fixer = Source::resolve(store.url(), config).fixer(config);
        const ActionRequest request{{"upgrade-boringnode"}, false, {{"timezone", "Asia/Tokyo"}, {"force", "true"}}};
        const int steps = static_cast<int>(fixer.plan(request).steps.size());
        QS_CONTAINS(upgrade(store, forced), "done: ");
        const QString upgraded = store.dump("queue_schedules");
        for (int killAt = 0; killAt < steps; ++killAt) {
            QS_CONTAINS(upgrade(store, forced + QStringList{"--undo"}), "done: ");
            const Result killed = fixer.apply(fixer.plan(request), {}, [&](const Progress& progress) {
                if (progress.stepsDone == killAt)
                    store.query("KILL " +
                                store.query("SELECT is_used_lock(concat('queuescope ', md5(database())))")[0][0]);
            });
            QCOMPARE(killed.status, Result::Failed);
            QS_CONTAINS(upgrade(store, forced), "done: ");
            QCOMPARE(store.dump("queue_schedules"), upgraded);
        }

        // The session that 0.7 used was two hours ahead of the one that reads now.
        QS_CONTAINS(upgrade(store, forced + QStringList{"--undo"}), "done: ");
        QS_CONTAINS(upgrade(store, forced + QStringList{"--set", "database_timezone=nowhere"}), "refused");
        QS_CONTAINS(upgrade(store, forced + QStringList{"--set", "database_timezone=+02:00"}), "done: ");
        QCOMPARE(store.query("SELECT next_run_at FROM queue_schedules WHERE id = 'x'")[0][0], "1625130000000");

        const Finished widened = runFix(store.url(), {"widen-boringnode-text", "--apply"});
        QVERIFY2(widened.json()["status"] == "done",
                 qUtf8Printable(widened.json()["message"].toString() + widened.err));
        QS_CONTAINS(widened.out, "blocks writes");
        QCOMPARE((store.dump("queue_jobs") + store.dump("queue_schedules")).count("longtext"), 3);
        QCOMPARE(runFix(store.url(), {}).json()["actions"].toArray(), QJsonArray());
    }

    void redisChangesNothingIfADestinationIsTaken()
    {
        AnyStore store("redis");
        store.client("schedules");
        store.query("HSET|app[1]:schedules::data::due|next_run_at|5");
        const QString original = store.dump("schedules::");
        QS_CONTAINS(upgrade(store, forced), "holds something other than its schedule");
        QCOMPARE(store.dump("schedules::"), original);

        store.query("HSET|app[1]:schedules::data::due|id|due");
        QS_CONTAINS(upgrade(store, forced), "done: ");
        QCOMPARE(store.query("HGET|app[1]:schedules::data::due|next_run_at")[0][0], "5");

        const Finished refused = runQueuescope({"check", QString(store.url()).replace("hunter2", "hunter3")});
        QCOMPARE(refused.code, 3);
        QVERIFY2(refused.err.contains("WRONGPASS") && !refused.err.contains("hunter"), qPrintable(refused.err));
    }

    void zonesAgreeWithPostgres()
    {
        Database db;
        QRandomGenerator random(5);
        const QStringList zones{"Europe/Paris",        "America/New_York", "America/Sao_Paulo",
                                "Australia/Lord_Howe", "Asia/Kathmandu",   "Pacific/Apia",
                                "Europe/Dublin",       "America/St_Johns", "UTC"};
        int edges = 0;
        for (int round = 0; round < 3000; ++round) {
            const QString& name = zones[random.bounded(zones.size())];
            const QTimeZone zone = ianaZone(name);
            QDateTime at = QDateTime::fromSecsSinceEpoch(1'000'000'000 + random.bounded(600'000'000), QTimeZone::utc());
            if (const auto change = zone.nextTransition(at);
                round % 2 == 0 && change.atUtc.isValid() && change.atUtc.date().year() < 2022)
                at = change.atUtc.toUTC().addSecs(change.offsetFromUtc + random.bounded(-7200, 7200));
            const QString wall = at.addMSecs(random.bounded(1000)).toString("yyyy-MM-dd HH:mm:ss.zzz");
            const ScheduleDate ours = readScheduleDate(wall, zone).value_or(ScheduleDate());
            const DbRow row = db.run(
                "SELECT (extract(epoch FROM $1::timestamp AT TIME ZONE $2) * 1000)::bigint AS ms,"
                " (timestamptz 'epoch' + $3::bigint * interval '1 ms') AT TIME ZONE $2 = $1::timestamp AS reads_back",
                {wall, name, QString::number(ours.epochMs)})[0];
            // PostgreSQL takes the second of a repeated time, and 0.8 the first.
            const bool agrees = ours.doubt == ScheduleDate::Repeated ? ours.epochMs < row.integer("ms")
                                                                     : ours.epochMs == row.integer("ms");
            QVERIFY2(agrees && row.flag("reads_back") == (ours.doubt != ScheduleDate::Skipped),
                     qPrintable(wall + ' ' + name));
            edges += ours.doubt == ScheduleDate::None ? 0 : 1;
        }
        QVERIFY(edges > 100);
    }
};

QS_SUITE(BoringnodeTest)
#include "tst_Boringnode.moc"
