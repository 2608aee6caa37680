#include "models/jobs/errorpattern.h"
#include "models/jobs/payloadtext.h"
#include "models/monitor/connector.h"
#include "models/text/secrets.h"
#include "tests/support/jobscommand.h"
#include "tests/support/layouts.h"
#include "tests/support/skipahead.h"
#include "tests/support/suite.h"

#include <QJsonDocument>
#include <QRandomGenerator>
#include <QUuid>

class JobSearchTest : public QObject
{
    Q_OBJECT

    static QJsonObject firstJob(const QString& url, const QStringList& filter)
    {
        return findJobs(url, filter)["jobs"][0].toObject();
    }

    static QJsonValue randomJson(QRandomGenerator& random, int depth)
    {
        static const QStringList texts{"plain", "a \"quoted\" word", "back\\slash\\", "{[,:]}", "two\nlines", "", "é"};
        const int shape = random.bounded(depth > 0 ? 4 : 2);
        if (shape == 0)
            return texts[random.bounded(texts.size())];
        if (shape == 1)
            return random.bounded(1000);
        QJsonArray list;
        QJsonObject object;
        for (int i = random.bounded(4); i > 0; --i) {
            list << randomJson(random, depth - 1);
            object[say("k%1", i)] = list.last();
        }
        return shape == 2 ? QJsonValue(list) : QJsonValue(object);
    }

    static QString compact(const QJsonObject& json)
    {
        return QString::fromUtf8(QJsonDocument(json).toJson(QJsonDocument::Compact));
    }

private slots:
    void listsEveryStateAndShowsEachJob_data()
    {
        QTest::addColumn<QString>("states");
        const QString usual = "1 failed, 1 finished, 6 ready, 1 running, 2 scheduled";
        const QString noneKept = "1 failed, 6 ready, 1 running, 2 scheduled";
        for (const char* system : {"oban", "good-job", "procrastinate", "river", "que"})
            QTest::newRow(system) << usual;
        QTest::newRow("solid-queue") << "1 failed, 1 other, 6 ready, 1 running, 2 scheduled";
        QTest::newRow("graphile-worker") << noneKept;
        QTest::newRow("delayed-job") << noneKept;
        QTest::newRow("pgmq") << "1 finished, 6 ready, 1 running, 2 scheduled";
        QTest::newRow("fedify") << "6 ready, 2 scheduled";
    }

    void listsEveryStateAndShowsEachJob()
    {
        QFETCH(QString, states);
        const QString system = QTest::currentDataTag();
        Database db;
        const auto client = installWithJobs(db, system);
        QCOMPARE(jobsByState(db.url()), states);
        QCOMPARE(jobsByState(db.url(), {"--state", "scheduled"}), "2 scheduled");
        QCOMPARE(countJobs(db.url(), {"--older-than", "1h"}), 0);
        QCOMPARE(countJobs(db.url(), {"--queue", "no such"}), 0);
        QCOMPARE(countJobs(db.url(), {"--id", "not an id"}), 0);

        const Config config = configFrom();
        const Source source = Source::resolve(db.url(), config);
        for (const Job& job : searchJobs(source, config.systems, {}).jobs) {
            const JobDetail detail = readJob(source, config.systems, job.ref(), true);
            QCOMPARE(detail.problems, QStringList());
            QCOMPARE(detail.job.state, job.state);
            QCOMPARE(job.queue.system, system);
        }
        if (states.contains("failed") && system != u"procrastinate") {
            const QString id = firstJob(db.url(), {"--state", "failed", "--error", "MAILBOX"})["id"].toString();
            QS_CONTAINS(runQueuescope({"jobs", db.url(), "--id", id}).out, "mailbox full");
        }
    }

    void groupsErrorsAndFindsAnOrder_data() { addNamedRows({"10.4", "11.1", "12.40"}); }

    void groupsErrorsAndFindsAnOrder()
    {
        Database db;
        runClient("pg-boss", {QTest::currentDataTag(), db.url(), "failOrders", "400"});
        const QJsonObject failed = findJobs(db.url(), {"--state", "failed", "--limit", "5"});
        QCOMPARE(failed["matched"].toInt(), 400);
        QCOMPARE(failed["jobs"].toArray().size(), 5);
        QCOMPARE(failed["errors"].toArray().size(), 2);
        QCOMPARE(failed["errors"][0]["pattern"].toString(), "connect ETIMEDOUT … (order …)");
        QCOMPARE(failed["errors"][0]["jobs"].toInt(), 300);
        QVERIFY(!compact(failed).contains("example.com"));

        QCOMPARE(countJobs(db.url(), {"--match", "48151"}), 1);
        const QString id = firstJob(db.url(), {"--match", "48151"})["id"].toString();
        const QJsonObject job = firstJob(db.url(), {"--id", id, "--payloads"});
        QS_CONTAINS(job["attempt_list"][0]["stack"].toString(), "pg-boss.mjs");
        QS_CONTAINS(job["payload"].toString(), "c151@example.com");
        QVERIFY(!compact(job).contains("sk_live"));
        QS_CONTAINS(firstJob(db.url(), {"--id", id, "--reveal"})["payload"].toString(), "sk_live_151");
    }

    void takesFiltersAsTextAndKeepsCellsAsText()
    {
        Database db;
        db.runFile("pg_boss_layout");
        for (const QString text : {"100%", "1000", "a_b", "axb", "it's", "c:\\dir", "=cmd(), \"x\"", "{jobs} %1 $1"})
            db.run("INSERT INTO pgboss.job (name, state, output) VALUES ('emails', 'failed', to_jsonb(ROW($1::text)) "
                   "|| jsonb_build_object('message', $1::text))",
                   {text});
        for (const QString text : {"100%", "a_b", "it's", "c:\\dir", "{jobs} %1 $1"})
            QCOMPARE(firstJob(db.url(), {"--error", text})["error"].toString() +
                         QString::number(countJobs(db.url(), {"--error", text})),
                     text + '1');
        QCOMPARE(countJobs(db.url(), {"--queue", "x'; DROP TABLE pgboss.job; --"}), 0);
        QS_CONTAINS(runQueuescope({"jobs", db.url(), "--error", "cmd", "--format", "csv"}).out,
                    ",\"'=cmd(), \"\"x\"\"\"\r\n");

        for (const QStringList& wrong : QList<QStringList>{{"--state", "lost"},
                                                           {"--queue", "", "--delete"},
                                                           {"--retry", "--delete"},
                                                           {"--apply"},
                                                           {"--delete", "--limit", "1"},
                                                           {"--limit", "100001"},
                                                           {"--older-than", "5"},
                                                           {"--field", "order"},
                                                           {"--field", "order=", "--delete"},
                                                           {"--since", "soon"},
                                                           {"--until", "5"},
                                                           {"--delete", "--set-field", "a=1"},
                                                           {"--accept-failures", "--kind", "k"}})
            QCOMPARE(runJobs(db.url(), wrong).code, 3);
    }

    void walksALargeTableInSteps_data() { addOldestAndNewestRows(); }

    void walksALargeTableInSteps()
    {
        QFETCH(int, major);
        Database db(major);
        db.runFile("pg_boss_layout");
        db.run("ALTER TABLE pgboss.job DROP CONSTRAINT job_pkey;"
               "INSERT INTO pgboss.job (name, state, data, created_on) SELECT 'emails', CASE WHEN n % 7 = 0 THEN "
               "'failed' ELSE 'completed' END::pgboss.job_state, jsonb_build_object('order', n), now() - (300000 - n) "
               "* interval '1 s' FROM generate_series(1, 300000) n; ANALYZE");
        const Config config = configFrom();
        const Source source = Source::resolve(db.url(), config);
        const auto find = [&](const JobSearch& search) { return searchJobs(source, config.systems, search); };

        const JobMatches all = find({.filter = {.payload = "777"}, .limit = 3, .withPayloads = true});
        QVERIFY(all.isComplete);
        QCOMPARE(all.matched, db.number("SELECT count(*) n FROM pgboss.job WHERE data::text LIKE '%777%'"));
        QS_CONTAINS(all.jobs.at(0).payload, "299777");
        QCOMPARE(find({.filter = {.state = JobState::Failed}}).matched, 42'857);

        const Finished cutShort = runQueuescope({"jobs", db.url(), "--match", "no such", "--for", "0s"});
        QS_CONTAINS(cutShort.out, "No match so far");
        QCOMPARE(runJobs(db.url(), {"--match", "no such", "--for", "0s"}).json()["complete"], QJsonValue(false));
    }

    void aLockedTableIsNotAnEmptyOne()
    {
        Database db;
        db.runFile("pg_boss_layout");
        db.runFile("fedify_layout");
        db.hold("migration", "BEGIN; LOCK fedify_message_v2");
        const Finished run = runJobs(db.url(), {});
        QCOMPARE(run.code, 1);
        QCOMPARE(run.json()["matched"].toInt(), 12);
        QCOMPARE(run.json()["complete"], QJsonValue(false));
        QS_CONTAINS(run.err, "fedify_message_v2 could not be searched: it is locked");
    }

    void searchesEveryStore_data() { addNamedRows({"postgres", "mysql", "sqlite", "redis"}); }

    void searchesEveryStore()
    {
        const AnyStore store(QTest::currentDataTag());
        store.client("fill");
        QCOMPARE(countJobs(store.url(), {"--queue", "media", "--kind", "Transcode"}), 14);
        QCOMPARE(countJobs(store.url(), {"--state", "running"}), 2);
        QCOMPARE(countJobs(store.url(), {"--match", "%"}), 0);
        const QString id = firstJob(store.url(), {"--error", "Bad Codec"})["id"].toString();
        const QJsonObject job = firstJob(store.url(), {"--id", id, "--payloads"});
        QCOMPARE(job["state"].toString(), "failed");
        QS_CONTAINS(job["payload"].toString(), "Transcode");
    }

    void errorsThatDifferOnlyInTheirValuesAreOneGroup()
    {
        QRandomGenerator random(14);
        for (int round = 0; round < 300; ++round) {
            const auto number = [&] { return random.bounded(1, 250); };
            const QString id = QUuid::createUuidV5({}, QString::number(round)).toString(QUuid::WithoutBraces);
            QCOMPARE(errorPatternOf(say("Net::HTTP2Error: job %1 of u%2@example.com got %3 from 10.0.%4.1:443 "
                                        "(https://a.example/%5)\n  at line %6",
                                        id, number(), number(), number(), number(), number())),
                     "Net::HTTP2Error: job … of … got … from … (…)");
        }
    }

    void maskingHidesAnyValueAndIndentingChangesNone()
    {
        QRandomGenerator random(14);
        for (int round = 0; round < 500; ++round) {
            const QJsonValue secret = QJsonArray{randomJson(random, 3), "hunter2"};
            QJsonObject payload{{"a", randomJson(random, 3)}, {"apiKey", secret}, {"z", randomJson(random, 3)}};
            const QString text = compact(payload);
            QCOMPARE(QJsonDocument::fromJson(indentPayload(text).toUtf8()).object(), payload);
            QVERIFY2(!maskSecrets(compact({{"inner", text}})).contains("hunter2"), qUtf8Printable(text));
            payload["apiKey"] = "***";
            QCOMPARE(maskSecrets(text), compact(payload));
        }
        QCOMPARE(maskSecrets("user: ann\npassword: |\n  two\n  lines\nurl: redis://:pw@host"),
                 "user: ann\npassword: ***\nurl: redis://:***@host");
    }
};

QS_SUITE(JobSearchTest)
#include "tst_JobSearch.moc"
