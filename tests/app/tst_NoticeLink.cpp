#include "models/monitor/savedsources.h"
#include "models/notices/linkkeys.h"
#include "tests/support/browser.h"
#include "tests/support/sharedserve.h"
#include "tests/support/sidecars.h"
#include "tests/support/suite.h"

#include <QDirIterator>
#include <QJsonDocument>

#define QS_SHOWS(part)                                                                                                 \
    QTRY_VERIFY2_WITH_TIMEOUT(m_phone->text().contains(part), qUtf8Printable(m_phone->text()), 60'000)

/// The link in a notice that a real `serve` has delivered, in Chromium at the size of a phone.
class NoticeLinkTest : public QObject
{
    Q_OBJECT

    const QString m_oddName = "<img src=x onerror=alert(1)></main>&amp;\"";
    std::unique_ptr<Browser> m_phone;

    static QString notifying(const WebReceiver& web)
    {
        return say("[notifications]\nwait = '1s'\n[[webhook]]\nkind = 'json'\nurl = '%1'\n", web.url("json"));
    }

    static QList<QJsonObject> notices(const WebReceiver& web, const QString& event, const QString& subject = {})
    {
        QList<QJsonObject> found;
        for (const auto& request : web.requests("json")) {
            if (request.body["event"] == event && (subject.isEmpty() || request.body["subject"] == subject))
                found << request.body;
        }
        return found;
    }

    static QString keyOf(const QString& link) { return link.section("#key=", 1); }
    static QString withKey(const QString& link, const QString& key) { return link.section('#', 0, 0) + "#key=" + key; }
    static QString dataPathOf(const QString& link) { return "/incident?" + QUrl(link).query(); }

    static QByteArray post(const SharedServe& serve, const QString& link, const QString& body)
    {
        return serve.exchange(say("POST %1 HTTP/1.1\r\nAuthorization: Bearer %2\r\nContent-Length: %3\r\n\r\n%4",
                                  dataPathOf(link), keyOf(link), body.size(), body)
                                  .toUtf8());
    }

    /// From a blank page, so that nothing of the last one is taken for this one's.
    void open(const QString& link)
    {
        m_phone->open("about:blank");
        m_phone->open(link);
    }

    bool offersAcknowledge() { return m_phone->evaluate("!!document.querySelector('button').offsetWidth").toBool(); }
    int chartCount()
    {
        return m_phone->evaluate("document.querySelectorAll('main svg[role=img]:has(path)').length").toInt();
    }
    QString body() { return m_phone->evaluate("document.querySelector('main')?.innerText").toString(); }

private slots:
    void initTestCase() { m_phone = std::make_unique<Browser>(QSize(390, 844)); }
    void cleanupTestCase() { m_phone.reset(); }
    void cleanup() { QCOMPARE(m_phone->faults(), QStringList()); }

    void opensOnlyItsIncidentUntilADayAfterItEnds()
    {
        Database db;
        db.runFile("pg_boss_layout");
        db.run("INSERT INTO pgboss.queue VALUES ($1)", {m_oddName});
        addBossJobs(db, m_oddName, 40, 6min);
        db.run("INSERT INTO pgboss.job (name, state, started_on, completed_on, output) SELECT 'emails', 'failed', "
               "now(), now(), '{\"message\": \"private_error\"}' FROM generate_series(1, 50)");
        WebReceiver web;
        web.refusals = {{"json", {503}}};
        SharedServe serve(sourceToml("<b>prod</b>", db.url()) + notifying(web));
        QCOMPARE(SharedServe::client({"mark", serve.url(), "private_marker"}).err, "");
        QTRY_COMPARE_WITH_TIMEOUT(notices(web, "trigger").size(), 3, 60'000);
        QCOMPARE(web.requests("json")[1].body["url"], web.requests("json")[0].body["url"]);
        const QJsonObject failures = notices(web, "trigger", "emails").at(0);
        const QString other = failures["url"].toString();
        const QString link = notices(web, "trigger", m_oddName).at(0)["url"].toString();
        QVERIFY(link.startsWith(serve.url() + "/?") && keyOf(link).size() == 32);

        // The public view.
        QS_CONTAINS(failures["summary"].toString(), "private_error");
        open(other);
        QS_SHOWS("50 jobs of emails failed");
        QVERIFY(!body().contains("taken from"));
        const QString whole = m_phone->evaluate("document.querySelector('main').outerHTML").toString();
        for (const char* text : {"private_", "127.0.0.1"})
            QVERIFY2(!whole.contains(text), text);
        m_phone->keepPictures("failures");

        open(link);
        QS_SHOWS("taken from " + m_oddName);
        QS_SHOWS("<b>prod</b>");
        QVERIFY(!body().contains("emails"));
        QCOMPARE(m_phone->evaluate("document.querySelectorAll('img, #top b').length").toInt(-1), 0);
        QCOMPARE(m_phone->evaluate("document.documentElement.scrollWidth").toInt(), 390);
        QVERIFY(chartCount() > 0);
        m_phone->keepPictures("open");
        QCOMPARE(SharedServe::client({"mark", link, "the same address attaches"}).err, "");

        // Keys that are not its own.
        m_phone->open(withKey(link, keyOf(other)));
        QS_SHOWS("The key in this link is wrong");
        QVERIFY(body().isEmpty() && !offersAcknowledge());
        m_phone->keepPictures("wrong");
        for (const QString& key : QStringList{keyOf(other), keyOf(link).chopped(1), SharedServe::token, ""})
            QS_CONTAINS(post(serve, withKey(link, key), R"({"by": "eve"})"), "HTTP/1.1 401");
        for (const char* path : {"/metrics", "/api/1/sources", "/api/1/sources?view=public"})
            QS_CONTAINS(serve.get(path, keyOf(link)), "HTTP/1.1 401");
        open(link.section('#', 0, 0));
        QS_SHOWS("This link has no key");
        QS_SHOWS(say("queuescope '%1'", link.section('#', 0, 0)));

        // Acknowledge.
        for (const QString& bad : QStringList{"", "[", R"({"by": 1})", say(R"({"by": "%1"})", QString(81, 'x'))})
            QS_CONTAINS(post(serve, link, bad), "HTTP/1.1 400");
        m_phone->open(link);
        QTRY_VERIFY_WITH_TIMEOUT(offersAcknowledge() && !body().isEmpty(), 60'000);
        m_phone->evaluate("document.querySelector('details:not([open])').open = true");
        const QString unfolded = "document.querySelectorAll('details[open]').length";
        const QJsonValue before = m_phone->evaluate(unfolded);
        m_phone->click("#name");
        m_phone->type("<i>Ann</i>");
        m_phone->click("#acknowledge");
        QS_SHOWS("Acknowledged by <i>Ann</i>");
        QVERIFY(!offersAcknowledge());
        QTRY_COMPARE_WITH_TIMEOUT(notices(web, "acknowledge", m_oddName).size(), 1, 60'000);
        QCOMPARE(notices(web, "acknowledge").at(0)["acknowledged_by"], "<i>Ann</i> (in a browser)");
        QS_CONTAINS(serve.get(dataPathOf(other), keyOf(other)), R"("isAcknowledged":false)");

        // The open page sees it end. The same trouble is then another incident.
        db.run("DELETE FROM pgboss.job WHERE name = $1", {m_oddName});
        QS_SHOWS("This incident has ended");
        QVERIFY(m_phone->evaluate(unfolded).toInt() >= before.toInt());
        QS_CONTAINS(post(serve, link, R"({"by": ""})"), "HTTP/1.1 409");
        addBossJobs(db, m_oddName, 77, 7min);
        const auto latestLink = [&] { return notices(web, "trigger", m_oddName).back().value("url").toString(); };
        QTRY_VERIFY_WITH_TIMEOUT(latestLink() != link, 60'000);
        const QString second = latestLink();
        QS_CONTAINS(post(serve, withKey(second, keyOf(link)), R"({"by": ""})"), "HTTP/1.1 401");
        open(second);
        QS_SHOWS("77 ready");
        QVERIFY(offersAcknowledge());

        // A restart.
        Finished log = serve.stop();
        QS_SHOWS("Queuescope is not answering");
        m_phone->keepPictures("lost");
        m_phone->click("#acknowledge");
        QS_SHOWS("Try again");
        serve.start();
        QTRY_VERIFY_WITH_TIMEOUT(!m_phone->text().contains("is not answering"), 60'000);
        m_phone->click("#acknowledge");
        QTRY_COMPARE_WITH_TIMEOUT(notices(web, "acknowledge", m_oddName).size(), 2, 60'000);
        QS_SHOWS("77 ready");
        open(link);
        QS_SHOWS("taken from " + m_oddName);
        QS_SHOWS("This incident has ended");
        QVERIFY(body().contains("40 ready") && !body().contains("77 ready") && !offersAcknowledge());
        QVERIFY(chartCount() > 0);
        m_phone->keepPictures("ended");

        // A day later.
        log.err += serve.stop().err;
        const QString file = serve.home() + "/queuescope/notices.json";
        IncidentTracker tracker = IncidentTracker::fromJson(QJsonDocument::fromJson(readFile(file).toUtf8()).object());
        for (TrackedIncident& incident : tracker.incidents) {
            if (incident.resolved)
                incident.clearSince = clockNow() - 24h - 1s;
        }
        writeFile(file, QJsonDocument(tracker.toJson()).toJson());
        serve.start();
        open(link);
        QS_SHOWS("This link has expired");
        QVERIFY(body().isEmpty());
        m_phone->keepPictures("expired");
        QS_CONTAINS(serve.get(dataPathOf(second), keyOf(second)), "HTTP/1.1 200");

        QString kept = log.out + log.err + serve.stop().err + m_phone->requested().join(' ');
        for (QDirIterator files(serve.home(), QDir::Files, QDirIterator::Subdirectories); files.hasNext();)
            kept += readFile(files.next());
        for (const QString& each : {link, other, second})
            QVERIFY(!kept.contains(keyOf(each)));
        QCOMPARE(m_phone->requested().filter(serve.url()), m_phone->requested());
    }

    void worksWithoutATokenOrAHistoryAndForALostSource()
    {
        const QTemporaryDir home;
        const WebReceiver web;
        writeFile(home.filePath("c"), say("interval = '300ms'\n%1[history]\nenabled = false\n%2",
                                          sourceToml("prod", "sqlite:" + home.filePath("private_path")), notifying(web))
                                          .toUtf8());
        const Background serve("env", {"XDG_DATA_HOME=" + home.path(), programPath(), "serve", "--config",
                                       home.filePath("c"), "--listen", "127.0.0.1:0"});
        QTRY_COMPARE_WITH_TIMEOUT(notices(web, "trigger").size(), 1, 60'000);
        const QString link = notices(web, "trigger").at(0)["url"].toString();
        open(withKey(link, "0"));
        QS_SHOWS("The key in this link is wrong");
        m_phone->open(link);
        QS_SHOWS("annot reach the database");
        QVERIFY(!m_phone->text().contains("private_path") && !m_phone->text().contains("queuescope '"));
        m_phone->keepPictures("unseen");
        m_phone->click("#acknowledge");
        QTRY_COMPARE_WITH_TIMEOUT(notices(web, "acknowledge").size(), 1, 60'000);
    }

    void aLinkIsSavedAsASourceWithoutItsKey()
    {
        const QTemporaryDir home;
        Config config = configFrom();
        config.path = home.filePath("config.toml");
        Fleet fleet(config);
        QString error = "not done";
        saveSource(fleet, {.name = "team", .url = "http://127.0.0.1:1/?source=a&alert=b#key=0123abcd"}, {}, {}, this,
                   [&](const QString& why) { error = why; });
        QCOMPARE(error, "");
        QS_CONTAINS(readFile(config.path), "alert=b");
        QVERIFY(!readFile(config.path).contains("0123abcd"));
    }

    void aKeyOutlastsItsProcessButNotItsToken()
    {
        std::vector<TrackedIncident> incidents{{.id = "a"}};
        std::vector<IncidentLink> links;
        for (int restart = 0; restart < 300; ++restart) {
            const LinkKeys keys("token");
            keys.admit(links.emplace_back(keys.linkTo(incidents[0])), incidents[0]);
        }
        QVERIFY(links.front().key != links.back().key && incidents[0].keyDigests.size() <= 100);
        for (const IncidentLink& link : {links.front(), links.back()}) {
            QVERIFY(LinkKeys("token").openedBy(link, incidents));
            QVERIFY(!LinkKeys("changed").openedBy(link, incidents) && !LinkKeys(QString()).openedBy(link, incidents));
        }
        IncidentLink fromFile = links.front();
        fromFile.key = incidents[0].keyDigests.front();
        QVERIFY(!LinkKeys("token").openedBy(fromFile, incidents));
    }
};

QS_SUITE(NoticeLinkTest)
#include "tst_NoticeLink.moc"
