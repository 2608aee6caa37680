#include "tests/support/layouts.h"
#include "tests/support/otherstores.h"
#include "tests/support/suite.h"

/// MySQL and SQLite, read through the same descriptions as PostgreSQL.
class OtherStoresTest : public QObject
{
    Q_OBJECT

    static QString counts(const QueueStats& queue)
    {
        return QStringList{formatReading(queue.ready), formatReading(queue.scheduled), formatReading(queue.running),
                           formatReading(queue.failed)}
            .join(' ');
    }

private slots:
    void solidQueue_data() { addNamedRows({"mysql", "sqlite"}); }

    void solidQueue()
    {
        AnyStore store(QTest::currentDataTag());
        installSolidQueue(store);
        Watch watch(store.url());
        QCOMPARE(watch.blindSpots(), "");
        QCOMPARE(watch.queueNames(), QStringList({"emails", "held", "it's"}));
        QCOMPARE(watch.queue("emails").id.system, "solid-queue");
        QCOMPARE(counts(watch.queue("emails")), "6 2 1 1");
        QCOMPARE(counts(watch.queue("it's")), "1 0 0 0");
        QVERIFY(watch.queue("held").paused);
        QCOMPARE(watch.sample().tables.at(0).consumers->at(0).name, "web1 pid 77");
        QCOMPARE(watch.verdict().health, Health::Healthy);

        store.query("UPDATE solid_queue_ready_executions SET created_at = " + railsTime(store, -40min) +
                    " WHERE job_id = 2");
        QS_CONTAINS(watch.awaitAlert("backlog-age").finding.summary, "emails is 40 min behind");
        store.query("UPDATE solid_queue_scheduled_executions SET scheduled_at = " + railsTime(store, -10min));
        QCOMPARE(watch.awaitAlert("schedule-overdue").finding.subject.name, "dispatcher");
        store.query("UPDATE solid_queue_processes SET last_heartbeat_at = " + railsTime(store, -20min));
        QVERIFY(watch.until([&] { return watch.queue("emails").attempts.valueOr({}).stuck.has_value(); }));
        QS_CONTAINS(watch.awaitAlert("stuck-jobs").finding.summary,
                    "(Mailer) of emails is marked as running, but its worker is gone");

        if (store.kind() != u"sqlite")
            return;
        // The watcher holds no read lock that would keep the log from being emptied.
        QCOMPARE(store.query("PRAGMA wal_checkpoint(TRUNCATE)").at(0).at(0), "0");
        QFile::remove(store.url().mid(7));
        QS_CONTAINS(watch.poll().connectionError, "deleted or replaced");
    }

    void manyQueuesAndTablesOnMySqlTakeFourRoundTrips()
    {
        AnyStore store("mysql");
        store.client("fill");
        for (int table = 1; table <= 8; ++table) {
            store.query(say("CREATE TABLE jobs%1 LIKE queue_jobs", table));
            store.query(say("INSERT INTO jobs%1 (id, queue, status, data, score) SELECT seq, concat('t%1 \\\\ q', seq "
                            "% 30), 'pending', '{}', "
                            "5e13 + unix_timestamp() * 1000 FROM %2",
                            table, numbersUpTo(90)));
        }
        Watch watch(store.url());
        QCOMPARE(watch.sample().queues.size(), 241U);
        QCOMPARE(counts(watch.queue("t8 \\ q29")), "3 0 0 0");
        QVERIFY(watch.poll(500ms).cost.roundTrips <= 4);

        const auto migration = linkTo(Endpoint::parse(store.url()).value_or(Endpoint()));
        migration->query("LOCK TABLES jobs2 WRITE");
        store.query("DELETE FROM jobs8 WHERE id = '29'");
        QVERIFY(watch.until([&] { return watch.queue("t2 \\ q1").ready.reason() == u"the table is locked"; }));
        QVERIFY(watch.until([&] { return counts(watch.queue("t8 \\ q29")) == u"2 0 0 0"; }));
    }

    void aUsersOwnTableOnMySql()
    {
        AnyStore store("mysql");
        store.query("CREATE TABLE outbox (topic varchar(20), sent bool, at datetime(6))");
        store.query("INSERT INTO outbox VALUES ('a', 0, now() - INTERVAL 9 MINUTE), ('a', 0, now() + INTERVAL 1 HOUR), "
                    "('a', 1, now()), (NULL, 0, now())");
        const Watch watch(store.url(),
                          "[[system]]\nname = 'o'\ntable = 'outbox'\nstores = ['postgres', 'mysql']\nqueue = 'topic'\n"
                          "ready = 'sent IS NOT TRUE::bool'\nmysql.ready = 'sent = 0'\ndue_at = 'at'");
        QCOMPARE(counts(watch.queue("a")), "1 1 – –");
        QCOMPARE(counts(watch.queue("outbox")), "1 0 – –");
        QCOMPARE(formatReading(watch.queue("a").oldestReady).left(1), "9");
        QVERIFY_THROWS_EXCEPTION(Error, configFrom("[[system]]\nname='o'\ntable='t'\nready='true'\nstores=['oracle']"));
        QVERIFY_THROWS_EXCEPTION(Error, configFrom("[[system]]\nname='o'\ntable='t'\nready='true'\nsqlite.redy='1'"));
    }
};

QS_SUITE(OtherStoresTest)
#include "tst_OtherStores.moc"
