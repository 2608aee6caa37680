#include "tests/support/jobscommand.h"
#include "tests/support/layouts.h"
#include "tests/support/suite.h"
#include "tests/support/upgradeload.h"

#include <QRegularExpression>

/// Operations against what the libraries' own APIs do.
class JobClientsTest : public QObject
{
    Q_OBJECT

    /// With the times and ids that are new since `before` replaced, as no two runs can share those. A time keeps its
    /// distance from now, in hours.
    static QStringList comparable(QString rows, const QString& before)
    {
        static const QRegularExpression value(
            "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|(\\d{4}-\\d\\d-\\d\\dT[\\d:.]+[-+:\\d]*)");
        for (auto matches = value.globalMatch(QString(rows)); matches.hasNext();) {
            const auto match = matches.next();
            if (before.contains(match.captured()))
                continue;
            const qint64 ahead =
                QDateTime::currentDateTime().secsTo(QDateTime::fromString(match.captured(2), Qt::ISODateWithMs));
            rows.replace(match.captured(), say("new %1", qRound(static_cast<double>(ahead) / 3600)));
        }
        QStringList lines = rows.split('\n');
        lines.sort();
        return lines;
    }

    /// Leaves the rows as Queuescope's operation does.
    static void compareWithApi(Database& db, const QStringList& operation, const std::function<void()>& api)
    {
        const QString before = dumpRows(db);
        QS_CONTAINS(applyToJobs(db.url(), operation), "changed");
        const QStringList ours = comparable(dumpRows(db), before);
        QS_CONTAINS(applyToJobs(db.url(), operation + QStringList{"--undo"}), "changed");
        QCOMPARE(dumpRows(db), before);
        api();
        const QStringList theirs = comparable(dumpRows(db), before);
        QCOMPARE(say("%1: %2", operation.join(' '), ours.size()), say("%1: %2", operation.join(' '), theirs.size()));
        for (qsizetype i = 0; i < ours.size(); ++i)
            QVERIFY2(ours[i] == theirs[i], qUtf8Printable(say("%1\n%2\n%3", operation.join(' '), ours[i], theirs[i])));
    }

    static QString idsOf(const QString& url, const QStringList& filter)
    {
        QStringList ids;
        for (const auto& job : findJobs(url, filter)["jobs"].toArray())
            ids << job.toObject()["id"].toString();
        return ids.join(',');
    }

private slots:
    void pgBoss_data()
    {
        QTest::addColumn<QStringList>("operations");
        const QStringList always{"retry emails failed", "cancel emails ready", "delete emails finished",
                                 "clone own ready", "delete own ready"};
        QTest::newRow("10.4") << always;
        QTest::newRow("11.1") << always;
        const QStringList newer = always + QStringList{"run-now emails scheduled", "redrive dead ready"};
        QTest::newRow("12.29") << newer;
        QTest::newRow("12.40") << newer;
    }

    void pgBoss()
    {
        QFETCH(QStringList, operations);
        const QString version = QTest::currentDataTag();
        Database db;
        runClient("pg-boss", {version, db.url(), "fill"});
        for (const QString& each : operations) {
            const QStringList words = each.split(' ');
            const QStringList filter{"--queue", words[1], "--state", words[2]};
            const QString ids = idsOf(db.url(), filter);
            compareWithApi(db, filter + QStringList{"--" + words[0]}, [&] {
                runClient("pg-boss", {version, db.url(), "operate", words[0], words[1], ids});
            });
            if (QTest::currentTestFailed())
                return;
        }
    }

    void pgBossWorkersRunEachRetriedJobOnce()
    {
        Database db;
        runClient("pg-boss", {"12.40", db.url(), "failOrders", "400"});
        const auto workers = Background::client("pg-boss", {"12.40", db.url(), "work", "orders"});
        QCOMPARE(applyToJobs(db.url(), {"--error", "ETIMEDOUT", "--retry", "--rate", "300"}), "300 changed");
        db.waitUntil("SELECT count(*) = 300 FROM pgboss.job WHERE state = 'completed'");
        QCOMPARE(applyToJobs(db.url(), {"--retry", "--undo"}), "300 skipped_moved_on");
        const QJsonObject account = workers->stop().json();
        QCOMPARE(say("%1 %2", account["handled"].toInt(), account["twice"].toInt()), "300 0");
        QCOMPARE(account["errors"].toArray(), QJsonArray());
    }

    void aPgBossWorkerRunsTheEditedJobAndTheCopyOnce()
    {
        Database db;
        runClient("pg-boss", {"12.40", db.url(), "failOrders", "3"});
        QCOMPARE(applyToJobs(db.url(), {"--field", "order=48001", "--retry", "--set-field", R"(customer.zip="10115")"}),
                 "1 changed");
        QCOMPARE(applyToJobs(db.url(), {"--field", "order=48002", "--clone", "--set-field", "customer=null"}),
                 "1 changed");
        QCOMPARE(runClient("pg-boss", {"12.40", db.url(), "drain", "orders"}),
                 R"({"order":48001,"api_key":"sk_live_1","customer":{"zip":"10115","email":"c1@example.com"}} )"
                 R"({"order":48002,"api_key":"sk_live_2","customer":null})");
        QCOMPARE(jobsByState(db.url(), {"--queue", "orders"}), "2 failed, 2 finished");
        QCOMPARE(applyToJobs(db.url(), {"--clone", "--undo"}), "1 skipped_moved_on");
    }

    void aPgBossWorkerStopsAJobThatIsCancelled()
    {
        Database db;
        const auto worker = Background::client("pg-boss", {"12.40", db.url(), "runUntilAborted"});
        QCOMPARE(applyToJobs(db.url(), {"--id", worker->firstLine(), "--cancel"}), "1 changed");
        QVERIFY(worker->process().waitForFinished());
        QCOMPARE(worker->process().exitCode(), 0);
        QCOMPARE(db.run("SELECT state FROM pgboss.job").at(0).text("state"), "cancelled");
    }

    void aGraphileWorkerRunsTheEditedJobAndTheCopyOnce()
    {
        Database db;
        const auto client = installWithJobs(db, "graphile-worker");
        QCOMPARE(countJobs(db.url(), {"--state", "failed", "--since", "10m"}), 1);
        const QString rows =
            "SELECT string_agg((to_jsonb(j) - '{id,run_at,created_at,updated_at}'::text[])::text, ',') AS rows "
            "FROM graphile_worker._private_jobs j WHERE payload ->> 'fails' = 'true' AND attempts = 0";
        QCOMPARE(applyToJobs(db.url(), {"--state", "failed", "--clone"}), "1 changed");
        const QString ours = db.run(rows).at(0).text("rows");
        QCOMPARE(applyToJobs(db.url(), {"--undo"}), "1 changed");
        runClient("graphile-api", {db.url(), "clone"});
        QCOMPARE(ours, db.run(rows).at(0).text("rows"));

        QCOMPARE(applyToJobs(db.url(), {"--state", "failed", "--clone", "--set-field", "zip=1"}), "1 changed");
        QCOMPARE(applyToJobs(db.url(), {"--retry", "--set-field", "zip=2"}), "1 changed");
        QCOMPARE(runClient("graphile-api", {db.url(), "zips"}), R"({"fails":true,"zip":1} {"fails":true,"zip":2})");
        QS_CONTAINS(applyToJobs(db.url(), {"--state", "running", "--cancel"}), "no way to stop a running job");
    }

    void pgBossObeysAPause()
    {
        Database db;
        runClient("pg-boss", {"12.40", db.url(), "fill"});
        const auto fetched = [&] { return runClient("pg-boss", {"12.40", db.url(), "operate", "fetch", "own"}); };
        QCOMPARE(runFix(db.url(), {"pause-queue:own", "--apply"}).code, 0);
        QCOMPARE(fetched(), "0");
        QCOMPARE(runFix(db.url(), {"pause-queue:own", "--undo", "--apply"}).code, 0);
        QCOMPARE(fetched(), "1");
    }

    void graphileWorker()
    {
        Database db;
        const auto client = installWithJobs(db, "graphile-worker");
        for (const auto& [operation, state] : {std::pair{"retry", "failed"}, {"run-now", "scheduled"}}) {
            const QStringList call{db.url(), operation, idsOf(db.url(), {"--state", state})};
            compareWithApi(db, {"--state", state, say("--%1", operation)}, [&] { runClient("graphile-api", call); });
        }
        const QString id = idsOf(db.url(), {"--state", "ready", "--limit", "1"});
        compareWithApi(db, {"--id", id, "--delete"}, [&] { runClient("graphile-api", {db.url(), "delete", id}); });
        QCOMPARE(applyToJobs(db.url(), {"--cancel", "--all"}), "8 changed");
        QCOMPARE(runClient("graphile-api", {db.url(), "drain"}), "0 of 0");
        QCOMPARE(applyToJobs(db.url(), {"--retry"}), "8 changed");
        QCOMPARE(runClient("graphile-api", {db.url(), "drain"}), "8 of 8");
    }

    void delayedJobRunsWhatWasRetriedOrBroughtForward()
    {
        Database db;
        const auto client = installWithJobs(db, "delayed-job");
        QS_CONTAINS(applyToJobs(db.url(), {"--retry", "--set-field", "zip=1"}), "its payload is not JSON");
        QCOMPARE(applyToJobs(db.url(), {"--retry"}), "1 changed");
        QCOMPARE(applyToJobs(db.url(), {"--run-now"}), "2 changed");
        // The retried job fails again.
        QCOMPARE(runProgram("ruby", {sourcePath("tests/clients/delayed-job.rb"), db.url(), "drain"}).out, "[8, 1]\n");
    }
};

QS_SUITE(JobClientsTest)
#include "tst_JobClients.moc"
