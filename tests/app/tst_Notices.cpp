#include "models/notices/incidenttracker.h"
#include "tests/support/manytables.h"
#include "tests/support/sharedserve.h"
#include "tests/support/sidecars.h"
#include "tests/support/suite.h"

class NoticesTest : public QObject
{
    Q_OBJECT

    static void makeLate(Database& db, const QString& schema, const QString& by)
    {
        db.run(say("INSERT INTO %1.job (name, created_on, start_after) SELECT 'emails', t, t FROM (SELECT now() - "
                   "interval '%2' AS t) late",
                   schema, by));
    }

    static QString webhook(const WebReceiver& web, const QString& name, const QString& more)
    {
        return say("[[webhook]]\nname = '%1'\nurl = '%2'\n%3\n", name, web.url(name), more);
    }

private slots:
    void eachTeamIsPagedForItsOwnAndAgainWhenItTurnsCritical()
    {
        Database db;
        createBossSchemas(db, 2);
        makeLate(db, "boss1", "6 min");
        WebReceiver web;
        web.refusals = {{"slack", {400}}};
        SharedServe serve(sourceToml("prod", db.url()) +
                          "[notifications]\nwait = '1s'\n[rules.consumer-stalled]\nenabled = false\n" +
                          webhook(web, "pd", "kind = 'pagerduty'\nrouting_key = 'k'\nqueues = ['boss1.*']") +
                          webhook(web, "slack", "kind = 'slack'\nsources = ['pro*']\nqueues = ['emails']") +
                          webhook(web, "team2", "kind = 'json'\nqueues = ['boss2.emails']") +
                          webhook(web, "staging", "kind = 'json'\nsources = ['staging']"));
        QTRY_VERIFY_WITH_TIMEOUT(web.requests("pd").size() == 1 && web.requests("slack").size() == 1, 60'000);
        QS_CONTAINS(web.requests("pd")[0].body.value("payload")["summary"].toString(), "(boss1.emails)");
        QS_CONTAINS(web.requests("slack")[0].body.value("blocks")[1]["text"]["text"].toString(), "Table: boss1.job");

        makeLate(db, "boss1", "1 h");
        QTRY_COMPARE_WITH_TIMEOUT(web.requests("pd").size(), 3U, 60'000);
        db.run("DELETE FROM boss1.job");
        QTRY_COMPARE_WITH_TIMEOUT(web.requests("pd").size(), 4U, 90'000);
        QStringList events;
        for (const auto& request : web.requests("pd"))
            events << request.body["event_action"].toString() + request.body["dedup_key"].toString().mid(36);
        QCOMPARE(events.join(' '), "trigger trigger-critical resolve resolve-critical");
        QVERIFY(web.requests("team2").empty() && web.requests("staging").empty());
        QS_CONTAINS(serve.stop().err, "HTTP 400 Bad Request (invalid_blocks)");

        const QString config = serve.home() + "/config.toml";
        writeFile(config, (readFile(config) + webhook(web, "new", "kind = 'json'")).toUtf8());
        makeLate(db, "boss2", "6 min");
        serve.start();
        QTRY_VERIFY_WITH_TIMEOUT(!web.requests("team2").empty() && !web.requests("new").empty(), 60'000);
        QCOMPARE(web.requests("new")[0].body["table"].toString(), "boss2.job");
    }

    void aLockOnATableGoesToTheTeamOfItsQueues()
    {
        Database db;
        createBossSchemas(db, 2);
        makeLate(db, "boss1", "1 s");
        WebReceiver web;
        SharedServe serve(sourceToml("prod", db.url()) + "[notifications]\nwait = '1s'\n" +
                          "[rules.consumer-stalled]\nenabled = false\n" +
                          webhook(web, "team1", "kind = 'json'\nqueues = ['boss1.emails']") +
                          webhook(web, "team2", "kind = 'json'\nqueues = ['boss2.emails']"));
        QVERIFY(QTest::qWaitFor([&] { return serve.get("/metrics").contains("boss1.job"); }, 60'000));
        db.hold("migration", "BEGIN; LOCK boss1.job");
        db.repeat("worker", "UPDATE boss1.job SET priority = 1", 1h);
        const auto unlock = qScopeGuard([&] { db.dismiss("migration"); });
        QTRY_VERIFY_WITH_TIMEOUT(!web.requests("team1").empty(), 60'000);
        QCOMPARE(web.requests("team1")[0].body["rule"].toString(), "lock-blocked");
        QVERIFY(web.requests("team2").empty());
    }

    void aSilenceHoldsBackOnlyItsQueueOrRule()
    {
        const Instant now = clockNow();
        IncidentTracker tracker;
        tracker.silence("db", {.queue = "a.emails", .until = now + 1h});
        tracker.silence("db", {.rule = "failure-spike", .until = now + 2h});
        tracker = IncidentTracker::fromJson(tracker.toJson());
        const auto trouble = [](const QString& rule, const QString& queue) {
            return Trouble{.members = {rule + queue}, .rule = rule, .queue = queue};
        };
        const auto announcedAt = [&](Instant at) {
            tracker.track({"db",
                           "db",
                           {trouble("backlog-age", "a.emails"), trouble("backlog-age", "b.emails"),
                            trouble("failure-spike", "b.emails")},
                           at},
                          0s);
            QString marks;
            for (const TrackedIncident& incident : tracker.incidents)
                marks += incident.announced == NoticeStage::Nothing ? '-' : '!';
            return marks;
        };
        QCOMPARE(announcedAt(now), "-!-");
        QCOMPARE(announcedAt(now + 90min), "!!-");
        QCOMPARE(announcedAt(now + 3h), "!!!");
    }
};

QS_SUITE(NoticesTest)
#include "tst_Notices.moc"

#include <QScopeGuard>
