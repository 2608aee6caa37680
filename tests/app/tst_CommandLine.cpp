#include "tests/support/suite.h"

#include <QImage>

class CommandLineTest : public QObject
{
    Q_OBJECT

    static Finished check(const QString& connection, const QStringList& variables = {}, const QString& length = "0s")
    {
        return runQueuescope({"check", connection, "--for", length, "--format", "json"}, variables);
    }

    static void verifyRefusal(const Finished& run, const QString& cause)
    {
        QS_CONTAINS(run.err, cause);
        QCOMPARE(run.code, 3);
        QCOMPARE(run.err.count('\n'), 1);
        QVERIFY2(!(run.out + run.err).contains("hunter"), qPrintable(run.out + run.err));
    }

private slots:
    void checkReportsAndExitsBySeverity()
    {
        Database db;
        createDemoLayouts(db);
        const Finished healthy = check(db.url());
        QCOMPARE(healthy.code, 0);
        QCOMPARE(healthy.json()["format"], 1);
        QCOMPARE(healthy.source()["connected"], true);
        for (const auto& each : healthy.source()["queues"].toArray()) {
            const QJsonObject queue = each.toObject();
            QCOMPARE(queue["ready"], 0);
            QCOMPARE(queue["ready_exact"], true);
            QCOMPARE(queue["running"].isNull(), queue["system"] == "fedify");
        }

        db.run("INSERT INTO pgboss.queue VALUES (E'red\\x1b[31m')");
        addBossJobs(db, "emails", 3, 10min);
        QCOMPARE(check(db.url(), {}, "1s").code, 1);
        addBossJobs(db, "emails", 3, 1h);
        const Finished text = runQueuescope({"check", db.url(), "--for", "1s"});
        QCOMPARE(text.code, 2);
        QS_CONTAINS(text.out, "CRITICAL backlog-age: emails is 60 min behind");
        QVERIFY(!text.out.contains('\x1b'));
    }

    void connectsInEveryWayLibpqDoes()
    {
        const QTemporaryDir files;
        const auto server = startServer();
        Database db(*server);
        db.runFile("fedify_layout");
        const QString name = db.url().section('/', -1);
        const QString data = server->dataDirectory();
        QCOMPARE(runProgram("openssl", {"req", "-new", "-x509", "-nodes", "-subj", "/CN=localhost", "-keyout",
                                        data + "/server.key", "-out", data + "/server.crt"})
                     .code,
                 0);
        PgServer::giveToServer(data + "/server.key");
        db.run("CREATE ROLE mon LOGIN SUPERUSER PASSWORD 'hunter@2'");
        db.run("ALTER SYSTEM SET ssl = on");
        writeFile(data + "/pg_hba.conf", "host all postgres all trust\nhostssl all all all md5\n");
        server->stop();
        server->start();

        const QString pairs = say("host=localhost port=%1 dbname=%2 user=mon", server->port(), name);
        writeFile(files.filePath("services"), ("[prod]\n" + QString(pairs).replace(' ', '\n')).toUtf8());
        writeFile(files.filePath("pgpass"), "*:*:*:mon:hunter@2\n");
        writeFile(files.filePath("config.toml"), "[[source]]\nname = 'saved'\nurl = 'service=prod'\n");
        const QStringList fromFiles{"PGSERVICEFILE=" + files.filePath("services"),
                                    "PGPASSFILE=" + files.filePath("pgpass")};
        const Finished runs[]{
            check(db.urlFor("mon:hunter%402")),
            check(pairs + " password=hunter@2 sslmode=verify-full sslrootcert=" + data + "/server.crt"),
            check("service=prod", fromFiles),
            runQueuescope({"check", "saved", "--for=0s", "--config", files.filePath("config.toml")}, fromFiles),
            runQueuescope({"check", "--for=0s"}, {"PGHOST=localhost", say("PGPORT=%1", server->port()), "PGUSER=mon",
                                                  "PGDATABASE=" + name, "PGPASSWORD=hunter@2"})};
        for (const Finished& run : runs) {
            QCOMPARE(run.err, "");
            QS_CONTAINS(run.out, "fedify_message_v2");
            QVERIFY(!run.out.contains("hunter"));
        }

        verifyRefusal(check(db.urlFor("mon:hunter3")), "password authentication failed");
        verifyRefusal(check(server->url("nope")), "database \"nope\" does not exist");
        verifyRefusal(check(server->url("postgres")), "no queue found in database \"postgres\"");
        server->stop();
        const Finished down = check(db.urlFor("mon:hunter3"));
        verifyRefusal(down, "Connection refused");
        QCOMPARE(down.source()["connected"], false);
    }

    void refusesBadUsageWithoutRepeatingAPassword()
    {
        verifyRefusal(check("postgresql://u:my@hunter@localhost/d"), "%40");
        verifyRefusal(check("postgresql://u:hunter/2@localhost/d"), "%2F");
        verifyRefusal(check("postgresql://u:hunter%zz@localhost/d"), "percent-encoded");
        verifyRefusal(check("host=localhost password=my hunter"), "missing \"=\"");
        verifyRefusal(check("u:hunter@localhost/d"), "starts with postgresql://");
        verifyRefusal(check("mongodb://u:hunter@localhost"), "mongodb://");
        verifyRefusal(runQueuescope({"check"}), "needs a connection string");
        verifyRefusal(runQueuescope({"check", "x", "--for", "10"}), "--for takes a duration");
        verifyRefusal(runQueuescope({"check", "x", "--size", "1x1"}), "check does not take --size");
        verifyRefusal(runQueuescope({"check", "x", "--config", "/nonexistent.toml"}),
                      "/nonexistent.toml: No such file");
        verifyRefusal(runQueuescope({"--bogus"}), "bogus");
        verifyRefusal(runQueuescope({"demo", "--incident", "x"}), "--incident takes one of");
        verifyRefusal(runQueuescope({}, {"QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"}), "queuescope check");
    }

    void helpAndVersionNeedNoDisplay()
    {
        QS_CONTAINS(runQueuescope({"--help"}, {"QT_QPA_PLATFORM", "DISPLAY"}).out, "queuescope check CONN");
        QS_CONTAINS(runQueuescope({"--version"}, {"QT_QPA_PLATFORM", "DISPLAY"}).out, "queuescope 0.");
    }

    void snapshotDrawsTheWindow()
    {
        Database db;
        createDemoLayouts(db);
        const QTemporaryDir files;
        for (const auto& [size, theme] : {std::pair{QSize(1280, 720), "light"}, {QSize(3840, 2160), "dark"}}) {
            const Finished run = runQueuescope({"snapshot", db.url(), "--for=1s", "--out", files.filePath("a.png"),
                                                "--theme", theme, "--size", say("%1x%2", size.width(), size.height())},
                                               {"QT_QPA_PLATFORM", "DISPLAY"});
            QCOMPARE(run.code, 0);
            const QImage image(files.filePath("a.png"));
            QCOMPARE(image.size(), size);
            QCOMPARE(image.pixelColor(2, size.height() / 2).lightness() < 128, QString(theme) == "dark");
        }
        verifyRefusal(runQueuescope({"snapshot", db.url(), "--out", "/nonexistent/a.png"}), "cannot write");
    }

    void demoLeavesNothingBehind()
    {
        Background demo(programPath(), {"demo", "--serve"});
        const QString directory = demo.firstLine().section("host=", 1);
        const QString server = readFile(directory + "/data/postmaster.pid").section('\n', 0, 0);
        QCOMPARE(check(demo.firstLine(), {}, "1s").source()["queues"].toArray().size(), 9);

        const Finished stopped = demo.stop();
        QCOMPARE(stopped.err, "");
        QCOMPARE(stopped.code, 0);
        QVERIFY(!QFileInfo::exists(directory));
        QVERIFY(!QFileInfo::exists("/proc/" + server));
    }
};

QS_SUITE(CommandLineTest)
#include "tst_CommandLine.moc"
