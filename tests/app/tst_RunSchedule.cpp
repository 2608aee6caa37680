#include "models/figures/format.h"
#include "tests/support/layouts.h"
#include "tests/support/otherstores.h"
#include "tests/support/programs.h"
#include "tests/support/suite.h"

#include <QJsonDocument>

class RunScheduleTest : public QObject
{
    Q_OBJECT

    static QJsonObject apply(const QString& url, const QString& schedule, const QStringList& more = {})
    {
        return runQueuescope(QStringList{"fix", url, "run-schedule:" + schedule, "--apply", "--format", "json"} + more)
            .json();
    }

    static QString outcome(const QString& url, const QString& schedule, const QStringList& more = {})
    {
        const QJsonObject result = apply(url, schedule, more);
        return result["status"].toString() + ": " + result["message"].toString();
    }

    static QJsonObject jsonOf(const QString& text) { return QJsonDocument::fromJson(text.toUtf8()).object(); }

private slots:
    void pgBoss_data() { addNamedRows({"10.4", "11.1", "12.30", "12.40"}); }

    void pgBoss()
    {
        const QString version = QTest::currentDataTag();
        Database db;
        runClient("run-schedule", {version, db.url(), "create"});
        const QString untouched = dumpRows(db);
        QCOMPARE(runQueuescope({"fix", db.url(), "run-schedule:digests"}).code, 0);
        QS_CONTAINS(outcome(db.url(), "single"), "would drop the next regular run");
        QS_CONTAINS(outcome(db.url(), "x'; --"), "No schedule named x'; --");
        QS_CONTAINS(outcome(db.url(), "digests"), "done");
        QS_CONTAINS(outcome(db.url(), "digests"), "nothing-to-do");
        QS_CONTAINS(outcome(db.url(), "digests", {"--undo"}), "done");
        QCOMPARE(dumpRows(db), untouched);

        // The regular runs still come while ours wait, and are the same but for their times and throttle slot.
        const QString ours = apply(db.url(), "digests")["run"].toString();
        QS_CONTAINS(outcome(db.url(), "plain"), "done");
        runClient("run-schedule", {version, db.url(), "tick"});
        for (const char* queue : {"digests", "plain"}) {
            const DbRows rows =
                db.run("SELECT to_jsonb(j) - '{id,created_on,start_after,keep_until,singleton_on}'::text[] AS job, "
                       "keep_until - start_after AS kept FROM pgboss.job j WHERE name = $1 ORDER BY created_on",
                       {queue});
            QVERIFY2(rows.at(0).text("job") == rows.at(1).text("job"),
                     qUtf8Printable(rows[0].text("job") + '\n' + rows[1].text("job")));
            QCOMPARE(rows[0].text("kept"), rows[1].text("kept"));
        }

        db.run("UPDATE pgboss.job SET state = 'active' WHERE id = $1", {ours});
        QS_CONTAINS(outcome(db.url(), "digests", {"--undo"}), "no longer waits");
        QCOMPARE(db.number(say("SELECT count(*) AS n FROM pgboss.job WHERE id = '%1'", ours)), 1);
    }

    void boringnode_data() { addNamedRows({"postgres", "mysql", "sqlite"}); }

    void boringnode()
    {
        AnyStore store(QTest::currentDataTag());
        store.client("schedules");
        const QString schedules = store.dump("queue_schedules");
        QS_CONTAINS(outcome(store.url(), "it's paused"), "done");
        QCOMPARE(store.query("SELECT queue FROM queue_jobs"), TextRows{{"default"}});
        QS_CONTAINS(outcome(store.url(), "it's paused", {"--undo"}), "done");
        QVERIFY(store.query("SELECT id FROM queue_jobs").empty());
        QCOMPARE(store.dump("queue_schedules"), schedules);

        // A real worker makes a job of the schedule `x`, whose class has a queue and a priority.
        store.client("dispatchSchedule");
        QS_CONTAINS(outcome(store.url(), "x"), "done");
        const TextRows rows = store.query("SELECT replace(data, id, ''), queue, status FROM queue_jobs "
                                          "WHERE score BETWEEN 20000000000000 AND 30000000000000");
        QCOMPARE(rows.size(), 2U);
        QCOMPARE(rows[0], rows[1]);
    }

    void solidQueue_data() { addNamedRows({"postgres", "mysql", "sqlite"}); }

    void solidQueue()
    {
        AnyStore store(QTest::currentDataTag());
        if (store.kind() == u"postgres")
            store.query(readFile(sourcePath("tests/layouts/solid-queue.sql")));
        else
            installSolidQueue(store);
        const QString key = store.kind() == u"mysql" ? "`key`" : "key";
        store.query(say("INSERT INTO solid_queue_recurring_tasks (%1, schedule, class_name, created_at, updated_at) "
                        "VALUES ('digest', '0 9 * * *', 'Digest', '2020-01-01', '2020-01-01')",
                        key));
        QS_CONTAINS(outcome(store.url(), "digest"), "no earlier run is on record");

        store.query(R"(
            INSERT INTO solid_queue_jobs (id, queue_name, class_name, arguments, priority, active_job_id, finished_at, created_at, updated_at)
            VALUES (900, 'reports', 'Digest', '{"job_class":"Digest","job_id":"old","arguments":[7],"executions":0}', 3, 'old',
                    '2020-01-02', '2020-01-02', '2020-01-02'))");
        store.query("INSERT INTO solid_queue_recurring_executions (job_id, task_key, run_at, created_at) "
                    "VALUES (900, 'digest', '2020-01-02', '2020-01-02')");
        const QJsonObject result = apply(store.url(), "digest");
        QVERIFY2(result["status"] == "done", qUtf8Printable(result["message"].toString()));
        const TextRows ready =
            store.query("SELECT arguments, active_job_id, class_name, r.priority FROM solid_queue_jobs j "
                        "JOIN solid_queue_ready_executions r ON r.job_id = j.id WHERE r.queue_name = 'reports'");
        QCOMPARE(ready.size(), 1U);
        QCOMPARE(ready[0].mid(1), (QStringList{result["run"].toString(), "Digest", "3"}));
        QCOMPARE(jsonOf(ready[0][0]).value("job_id"), result["run"]);
        QCOMPARE(jsonOf(ready[0][0]).value("arguments")[0], 7);
        QCOMPARE(store.query("SELECT job_id FROM solid_queue_recurring_executions"), TextRows{{"900"}});

        QS_CONTAINS(outcome(store.url(), "digest", {"--undo"}), "done");
        QCOMPARE(store.query("SELECT id FROM solid_queue_jobs WHERE queue_name = 'reports'"), TextRows{{"900"}});
        store.query("UPDATE solid_queue_jobs SET concurrency_key = 'Digest' WHERE id = 900");
        QS_CONTAINS(outcome(store.url(), "digest"), "limits concurrency");
    }

    void schedulesInCodeAreRefused()
    {
        Database db;
        db.run(readFile(sourcePath("tests/layouts/oban.sql")));
        QS_CONTAINS(outcome(db.url(), "Digest"), "oban keeps what a schedule enqueues in the application's code");
        QS_CONTAINS(outcome(db.url(), ""), "Name the schedule");
    }
};

QS_SUITE(RunScheduleTest)
#include "tst_RunSchedule.moc"
