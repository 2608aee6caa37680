#include "tests/support/jobstable.h"
#include "tests/support/layouts.h"
#include "tests/support/otherstores.h"
#include "tests/support/suite.h"

#include <thread>

/// The causes that are MySQL's own, and their fixes.
class MySqlCausesTest : public QObject
{
    Q_OBJECT

    /// A statement that is expected to wait, on a connection and a thread of its own.
    static std::jthread runWaiting(const AnyStore& store, const QString& sql)
    {
        return std::jthread([&store, sql] {
            try {
                const auto link = store.connect();
                link->query("SET SESSION lock_wait_timeout = 120, innodb_lock_wait_timeout = 120");
                link->query(sql);
            } catch (const Error& error) {
                qWarning("%s", error.what());
            }
        });
    }

    static void fill(AnyStore& store, int jobs)
    {
        store.runScript(readFile(sourcePath("tests/layouts/oban-mysql.sql")));
        store.query("INSERT INTO oban_jobs (queue, worker, priority) SELECT 'emails', 'Letter', seq % 4 FROM " +
                    numbersUpTo(jobs));
    }

    static QJsonObject apply(const AnyStore& store, const QStringList& arguments)
    {
        return runQueuescope(QStringList{"fix", store.url(), "--apply", "--format", "json"} + arguments).json();
    }

    static QJsonObject proofOf(const QJsonObject& result, const QString& what)
    {
        for (const auto& each : result["proof"].toArray()) {
            if (each.toObject()["what"] == what)
                return each.toObject();
        }
        throw Error(say("no proof of %1: %2", what, result["message"].toString()));
    }

    static QStringList withMetadataLocks()
    {
        return {"--performance-schema=ON", "--performance-schema-instrument=wait/lock/metadata/sql/mdl=ON"};
    }

    static void addSizeRows()
    {
        QTest::addColumn<int>("jobs");
        QTest::newRow("small") << 10;
        QTest::newRow("large") << 60'000;
    }

private slots:
    void anOldSnapshotIsNamedAndEnded_data() { addSizeRows(); }

    void anOldSnapshotIsNamedAndEnded()
    {
        QFETCH(int, jobs);
        // Otherwise an idle MySQL takes minutes to shorten a history that it has purged.
        AnyStore store("mysql", {"--innodb-purge-rseg-truncate-frequency=1"});
        fill(store, jobs);
        // It is older, and holds no snapshot.
        const auto bystander = store.connect();
        bystander->query("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED; BEGIN; SELECT * FROM oban_peers");
        QTest::qWait(1100);
        const auto report = store.connect();
        const QString pid = report->value("SELECT connection_id()");
        report->query(jobs > 10 || usesOracleMySql()
                          ? "START TRANSACTION WITH CONSISTENT SNAPSHOT"
                          : "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED; BEGIN; DELETE FROM oban_peers");
        Watch watch(store.url(), "[rules.undo-history]\nwarning = 2000");
        watch.during(4s);
        QVERIFY(!watch.openAlert("undo-history"));
        QVERIFY(watch.sample().session(pid.toInt())->transactionAge < 5min);

        store.runScript(QString("UPDATE oban_jobs SET max_attempts = max_attempts + 1 WHERE id = 1;\n").repeated(3000));
        const Finding finding = watch.awaitAlert("undo-history").finding;
        QS_CONTAINS(finding.summary, say("pid %1 (root, idle in transaction", pid));
        QCOMPARE(finding.actions, QStringList{"terminate-session:" + pid});
        QVERIFY(!store.query(finding.sql).empty());
        QS_CONTAINS(apply(store, {"cancel-query:" + pid})["message"].toString(), "Use terminate-session");
        QCOMPARE(proofOf(apply(store, finding.actions), "pid " + pid)["after"].toString(), "gone");
        QVERIFY(watch.until([&] { return !watch.openAlert("undo-history"); }, 1min));
        QCOMPARE(bystander->value("SELECT 1"), "1");
    }

    void theRootOfALockChainIsNamedAndEnded_data()
    {
        QTest::addColumn<bool>("isOnRow");
        QTest::addColumn<int>("finishedJobs");
        QTest::newRow("row, large") << true << 60'000;
        QTest::newRow("metadata, small") << false << 10;
    }

    void theRootOfALockChainIsNamedAndEnded()
    {
        QFETCH(bool, isOnRow);
        QFETCH(int, finishedJobs);
        JobsTable table("oban-mysql", withMetadataLocks());
        AnyStore& store = table.store;
        table.addFinished(finishedJobs, -3min, -2min, -1min);
        table.add(10, "available", 0s);
        std::vector<std::jthread> waiters;
        const auto holder = store.connect();
        const QString pid = holder->value("SELECT connection_id()");
        holder->query("BEGIN; UPDATE oban_jobs SET priority = 9 WHERE id = 1");
        Watch watch(store.url());
        watch.during(4s);
        QCOMPARE(watch.warnings(), "");

        const QString work = "UPDATE oban_jobs SET priority = 5 WHERE id = 1";
        waiters.push_back(runWaiting(store, isOnRow ? work : "ALTER TABLE oban_jobs ADD COLUMN note int"));
        QTest::qWait(500);
        waiters.push_back(runWaiting(store, work));
        const auto namesBoth = [&] {
            const Alert* alert = watch.openAlert("lock-blocked");
            return alert && alert->finding.summary.contains("2 sessions waiting");
        };
        QVERIFY2(watch.until(namesBoth, 1min), qUtf8Printable(watch.warnings()));
        QVERIFY2(watch.openAlert("lock-blocked")
                     ->finding.summary.contains(QRegularExpression("oban_jobs is b?locked behind pid " + pid)),
                 qPrintable(watch.warnings()));
        QCOMPARE(runQueuescope({"fix", store.url(), "--format", "json"}).json()["actions"][0]["id"].toString(),
                 "terminate-session:" + pid);
        const QJsonObject waiting = proofOf(apply(store, {"terminate-session"}), "sessions that wait for a lock");
        QCOMPARE(waiting["before"].toString() + waiting["after"].toString(), "20");
        waiters.clear();
        QCOMPARE(store.query("SELECT priority FROM oban_jobs WHERE id = 1")[0][0], "5");
    }

    void aHolderThatCannotBeSeenIsNotGuessed()
    {
        AnyStore store("mysql", {"--performance-schema=OFF"});
        fill(store, 10);
        std::jthread migration;
        const auto holder = store.connect();
        holder->query("BEGIN; SELECT count(*) FROM oban_jobs");
        Watch watch(store.url());
        migration = runWaiting(store, "ALTER TABLE oban_jobs ADD COLUMN note int");
        const Finding finding = watch.awaitAlert("lock-blocked").finding;
        QS_CONTAINS(finding.cause, "The holder was not found");
        QCOMPARE(finding.actions, QStringList());
    }

    void aRoleWithoutProcessIsToldWhatItLacks()
    {
        AnyStore store("mysql");
        fill(store, 10);
        store.runScript(
            "CREATE USER reader@'127.0.0.1' IDENTIFIED BY 'hunter2';\nGRANT SELECT ON test.* TO reader@'127.0.0.1'");
        Watch watch(QString(store.url()).replace("root@", "reader:hunter2@"));
        QCOMPARE(formatReading(watch.queue("emails").ready), "10");
        watch.poll(500ms);
        QVERIFY(watch.poll(500ms).cost.roundTrips <= 4);
        QS_CONTAINS(watch.verdict().headline, "cannot see sessions and locks: permission denied");
        QCOMPARE(watch.sample().blindSpots.at(0).grant, "GRANT PROCESS ON *.* TO `reader`@`127.0.0.1`;");
    }

    void aMissingFetchIndexIsBuiltOnlineAndUndone_data() { addSizeRows(); }

    void aMissingFetchIndexIsBuiltOnlineAndUndone()
    {
        QFETCH(int, jobs);
        AnyStore store("mysql");
        fill(store, jobs);
        Watch watch(store.url());
        QVERIFY(watch.until([&] { return watch.queue("emails").fetch.isKnown(); }));
        QVERIFY(!watch.openAlert("fetch-index") && watch.queue("emails").fetch->rowsRead < 20);

        const QString name = "oban_jobs_state_queue_priority_scheduled_at_id_index";
        store.query(say("DROP INDEX %1 ON oban_jobs", name));
        const auto isAsBadAsItIs = [&] {
            const Alert* alert = watch.openAlert("fetch-index");
            return alert && alert->finding.severity == (jobs > 2000 ? Severity::Warning : Severity::Info);
        };
        QVERIFY(watch.until(isAsBadAsItIs));
        const QJsonObject read =
            proofOf(apply(store, watch.openAlert("fetch-index")->finding.actions), "fetch of emails: rows read");
        QVERIFY(std::abs(read["before_value"].toInt() - jobs) < 20 && read["after_value"].toInt() < 5);
        QS_CONTAINS(store.query("SHOW CREATE TABLE oban_jobs")[0][1],
                    name + "` (`state`,`queue`,`priority`,`scheduled_at`,`id`)");
        QCOMPARE(apply(store, {"rebuild-fetch-index"})["status"].toString(), "nothing-to-do");
        QCOMPARE(apply(store, {"rebuild-fetch-index", "--undo"})["status"].toString(), "done");
        QVERIFY(!store.query("SHOW CREATE TABLE oban_jobs")[0][1].contains(name));
    }

    void anOwnTablesFilterLeadsItsIndex()
    {
        AnyStore store("mysql");
        store.query(
            "CREATE TABLE outbox (id int PRIMARY KEY, topic varchar(20), sent_at datetime, at datetime, KEY (at))");
        const QString toml = "[[system]]\nname = 'o'\ntable = 'outbox'\nstores = ['mysql']\nqueue = 'topic'\n"
                             "ready = 'sent_at IS NULL'\nfetch_order = 'at'";
        QS_CONTAINS(Watch(store.url(), toml).awaitAlert("fetch-index").finding.nextStep, "(sent_at, topic, at)");
        store.query("CREATE INDEX mine ON outbox (topic, sent_at, at)");
        Watch watch(store.url(), toml);
        QVERIFY(watch.until([&] { return watch.sample().tables.at(0).indexes.isKnown(); }));
        watch.during(4s);
        QVERIFY(!watch.openAlert("fetch-index"));
    }

    void idsThatRunOutAreNamed_data() { addSizeRows(); }

    void idsThatRunOutAreNamed()
    {
        QFETCH(int, jobs);
        AnyStore store("mysql");
        fill(store, jobs);
        store.query("ALTER TABLE oban_jobs MODIFY id int unsigned NOT NULL AUTO_INCREMENT");
        store.query("INSERT INTO oban_jobs (id, worker) VALUES (2100000000, 'Letter')");
        Watch watch(store.url());
        QVERIFY(watch.until([&] { return watch.sample().health().sequences.isKnown(); }));
        watch.during(4s);
        QVERIFY(!watch.openAlert("sequence-exhausted"));
        QCOMPARE(watch.sample().health().sequences->at(0).gauge.used.value(), 2'100'000'000);

        store.query("INSERT INTO oban_jobs (id, worker) VALUES (4200000000, 'Letter')");
        // How seldom the budget has the ids read depends on how slow this machine is.
        const auto isOpenBecomes = [&](bool isOpen) {
            return watch.until([&] {
                watch.clock().advance(10s);
                return (watch.openAlert("sequence-exhausted") != nullptr) == isOpen;
            });
        };
        QVERIFY2(isOpenBecomes(true), qPrintable(watch.blindSpots()));
        const Finding finding = watch.awaitAlert("sequence-exhausted").finding;
        QS_CONTAINS(finding.summary, "oban_jobs.id is 97.7% used");
        store.query("ALTER" + finding.nextStep.section("ALTER", 1).section(';', 0, 0));
        QVERIFY2(isOpenBecomes(false), qPrintable(watch.blindSpots()));
    }
};

QS_SUITE(MySqlCausesTest)
#include "tst_MySqlCauses.moc"
