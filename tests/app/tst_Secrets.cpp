#include "models/alerts/alertrecord.h"
#include "models/monitor/archivewriter.h"
#include "models/monitor/servelink.h"
#include "models/notices/incidenttracker.h"
#include "tests/support/otherstores.h"
#include "tests/support/sharedserve.h"
#include "tests/support/sidecars.h"
#include "tests/support/suite.h"

#include <QDirIterator>
#include <QJsonDocument>

#include <thread>

/// Fails if the text has a planted secret, and shows where.
#define QS_HOLDS_NO_SECRET(what, text)                                                                                 \
    do {                                                                                                               \
        const QString whole = QString(text);                                                                           \
        const qsizetype at = whole.indexOf("Zq7Jx8");                                                                  \
        QVERIFY2(at < 0, qUtf8Printable(say("%1: %2", what, whole.mid(std::max<qsizetype>(at - 150, 0), 250))));       \
    } while (false)

/// Plants secrets, all with "Zq7Jx8" in them, in every place that text comes from, and looks for them everywhere.
class SecretsTest : public QObject
{
    Q_OBJECT

    /// The readers cut it after 200 characters, which is inside the last password.
    static QString leakyError()
    {
        return "GET /v1?api_key=Zq7Jx8a with {\"password\":\"Zq7Jx8b\"} and Bearer Zq7Jx8c gave 401 for "
               "sk_live_Zq7Jx8d at "
               "postgres://ann:" +
               QString("Zq7Jx8").repeated(40) + "@db/app";
    }

    static void mustRun(const QString& program, const QString& script, const QStringList& arguments)
    {
        const Finished run = runProgram(program, QStringList{sourcePath("tests/clients/" + script)} + arguments);
        if (run.code != 0)
            throw Error(script + ": " + run.out + run.err);
    }

    static void plantJobs(AnyStore& store)
    {
        if (store.kind() == u"redis")
            return store.client("secrets");
        if (store.kind() == u"sqlite")
            writeFile(store.url().mid(7), {});
        mustRun("php", "laravel.php", {store.url()});
        mustRun("php", "secrets.php", {store.url(), leakyError()});
        mustRun("ruby", "secrets.rb", {store.url(), leakyError()});
        if (store.kind() != u"postgres")
            return;
        store.query(sqlFile("demo/pg_boss_layout"));
        store.query(sqlFile("demo/incident_frozen_key").replace("customer-42", "token=Zq7Jx8"));
        store.query(say(
            "INSERT INTO pgboss.job (name, state, started_on, completed_on, output, data) SELECT 'emails', "
            "'failed', now(), now(), jsonb_build_object('message', %1, 'stack', %1), "
            "jsonb_build_object('body', jsonb_build_object('token', 'Zq7Jx8')::text) FROM generate_series(1, 12);"
            "INSERT INTO pgboss.job (name, state, output) VALUES ('bounces', 'completed', '{\"jwt\": \"Zq7Jx8\"}');"
            "CREATE TABLE pgboss.bam AS SELECT 'index' AS name, 40 AS version, 'failed' AS status, "
            "'job_common' AS table_name, 'REINDEX x' AS command, %1 AS error, now() AS started_on, now() AS created_on",
            quoteLiteral(leakyError())));
    }

    /// One session holds a row and another waits for it, for as long as this lives.
    struct RowFight {
        explicit RowFight(AnyStore& store)
        {
            const bool isMySql = store.kind() == u"mysql";
            const QString sql =
                say("UPDATE jobs SET attempts = 0 /* Zq7Jx8 */ WHERE queue = 'logins' AND payload NOT IN "
                    "('Zq7Jx8', %1, '%2')",
                    isMySql ? "\"Zq7Jx8\"" : "$a$Zq7Jx8$a$, E'\\'Zq7Jx8'", QString("Zq7Jx8 ").repeated(600));
            if (!isMySql)
                connection.emplace(ConnectionSpec::parse(store.url()), "holder");
            holder = isMySql ? store.connect() : std::make_unique<PgLink>(*connection, 2min);
            holder->query("BEGIN");
            holder->query(sql);
            waiter = std::jthread([&store, sql, isMySql] {
                try {
                    store.query((isMySql ? "SET innodb_lock_wait_timeout = 300; " : "SET lock_timeout = 0; ") + sql);
                } catch (const Error& error) {
                    qWarning("%s", error.what());
                }
            });
        }

        // The holder goes first, which lets the waiter end.
        std::jthread waiter;
        std::optional<PgConnection> connection;
        std::unique_ptr<SqlLink> holder;
    };

    /// By name. The rows that an undo restores must be exact.
    static std::map<QString, QByteArray> filesIn(const QString& folder)
    {
        std::map<QString, QByteArray> files;
        for (QDirIterator paths(folder, QDir::Files | QDir::Hidden, QDirIterator::Subdirectories); paths.hasNext();) {
            QFile file(paths.next());
            if (!file.fileName().endsWith(".rows") && file.open(QIODevice::ReadOnly))
                files[paths.fileName()] = file.readAll();
        }
        return files;
    }

    static QString sentTo(const WebReceiver& web, const QString& path)
    {
        QByteArray all;
        for (const auto& request : web.requests(path))
            all += QJsonDocument(request.body).toJson();
        return QString::fromUtf8(all);
    }

    static Alert olderAlert()
    {
        return {.rule = "lock-blocked",
                .finding = {.summary = "3 jobs failed with " + leakyError().left(200),
                            .evidence = {{"query", QString("UPDATE jobs SET a = 'Zq7Jx8', b = \"Zq7Jx8\"")},
                                         {"error", leakyError()},
                                         {"pid", 7}}},
                .firstSummary = leakyError()};
    }

private slots:
    void noOutputAndNoFileHoldsOne_data() { addNamedRows({"postgres", "mysql", "sqlite", "redis"}); }

    void noOutputAndNoFileHoldsOne()
    {
        AnyStore store(QTest::currentDataTag());
        const bool isRedis = store.kind() == u"redis";
        plantJobs(store);
        std::optional<RowFight> fight;
        QStringList expected{isRedis ? "backlog-age" : "retry-storm"};
        if (store.kind() == u"postgres" || store.kind() == u"mysql") {
            fight.emplace(store);
            expected << "lock-blocked"
                     << "payload NOT IN (?, ?, ?";
        }
        if (store.kind() == u"postgres")
            expected << "failure-spike"
                     << "head-of-line"
                     << "upgrade-stuck";

        WebReceiver web;
        const QStringList channels{"json", "slack", "pagerduty"};
        QString toml = sourceToml("prod", store.url()) + "[notifications]\nwait = '1s'\n";
        for (const QString& kind : channels)
            toml += say("[[webhook]]\nkind = '%1'\nurl = '%2'\n%3", kind, web.url(kind),
                        kind == u"pagerduty" ? "routing_key = 'k'\n" : "");
        toml += "[rules.retry-storm]\nwarning = 2\nhold = '0s'\n[rules.lock-blocked]\nwarning = '1s'\nhold = '0s'\n"
                "[rules.failure-spike]\nhold = '0s'\n[rules.backlog-age]\nhold = '0s'\n[rules.upgrade-stuck]\nhold = "
                "'0s'\n";
        SharedServe serve(toml);
        const auto fetch = [&](const QString& path) { return QString::fromUtf8(serve.get(path)); };
        const QString source =
            "/api/1/sources/" +
            decodeMessage<SourceList>(fetch("/api/1/sources").section("\r\n\r\n", 1).toUtf8()).sources.at(0).id;
        for (const QString& part : expected) {
            const auto isInAlerts = [&] {
                const QByteArray body = fetch(source + "/live").section("\r\n\r\n", 1).toUtf8();
                const QJsonObject live = QJsonDocument::fromJson(body).object();
                return part.contains(' ')
                           ? body.contains(part.toUtf8())
                           : QJsonDocument(live["openAlerts"].toArray()).toJson().contains(part.toUtf8());
            };
            QTRY_VERIFY2_WITH_TIMEOUT(isInAlerts(), qUtf8Printable(part), 60'000);
        }
        for (const QString& kind : channels) {
            QTRY_VERIFY2_WITH_TIMEOUT(sentTo(web, kind).contains(isRedis ? "media" : "api_key=***"),
                                      qUtf8Printable(sentTo(web, kind)), 60'000);
            QS_HOLDS_NO_SECRET(kind, sentTo(web, kind));
        }
        for (const QString& path :
             {source + "/live", source + "/live?view=public", source + "/past", QString("/metrics")}) {
            const QString answer = fetch(path);
            QS_CONTAINS(answer.left(20), "200");
            QS_HOLDS_NO_SECRET(path, answer);
        }

        const auto run = [&](const QString& command) {
            const Finished done =
                runQueuescope(command.split(' ') << "--config" << serve.home() + "/config.toml",
                              {"XDG_DATA_HOME=" + serve.home(), say("QUEUESCOPE_TOKEN=%1", SharedServe::token)});
            return done.out + done.err;
        };
        // Each must show that it has met the text in which the secrets stood.
        const QString inAlert = isRedis ? "media" : "api_key=***";
        std::vector<std::pair<QString, QString>> commands{
            {"check prod --for 3s --format json", inAlert},
            {"check " + serve.url() + " --for 1s", inAlert},
            {"report prod --last 1h --out " + serve.home() + "/report.html", ""}};
        for (const char* format : {"text", "json", "csv"})
            commands.emplace_back(say("jobs prod --payloads --format %1", format), "ann@example.com");
        QStringList details;
        QSet<QString> kinds;
        for (const auto& each :
             QJsonDocument::fromJson(run("jobs prod --limit 999 --format json").toUtf8())["jobs"].toArray()) {
            const QJsonObject job = each.toObject();
            const QString queue = job["queue"].toString();
            const QString kind = job["table"].toString() + queue + job["error"].toString().left(1);
            if ((queue != u"emails" || job["error"].toString().contains("***")) && !kinds.contains(kind)) {
                kinds << kind;
                details << say("jobs prod --queue %1 --id %2 --payloads", queue, job["id"].toString());
            }
        }
        QVERIFY(!details.isEmpty());
        for (const QString& detail : details)
            commands.insert(commands.end(), {{detail, "Job "}, {detail + " --format json", "attempt_list"}});
        for (const auto& [command, shown] : commands) {
            const QString output = run(command);
            QS_HOLDS_NO_SECRET(command, output);
            QS_CONTAINS(output, shown);
        }
        QS_CONTAINS(readFile(serve.home() + "/report.html"), inAlert);

        fight.reset();
        for (const char* ending : {"", " --format json", " --apply"}) {
            const QString output = isRedis ? inAlert : run(say("jobs prod --queue signups --delete%1", ending));
            QS_HOLDS_NO_SECRET(ending, output);
            QS_CONTAINS(output, QString(ending).contains("apply") && !isRedis ? "3 jobs" : inAlert);
        }
        const Finished log = serve.stop();
        QS_HOLDS_NO_SECRET("the log", log.out + log.err);
        const auto files = filesIn(serve.home());
        QVERIFY(files.contains("history.sqlite") && files.contains("notices.json"));
        QVERIFY(isRedis || files.contains("journal.jsonl"));
        for (const auto& [name, bytes] : files)
            QS_HOLDS_NO_SECRET(name, QString::fromLatin1(bytes));

        for (const char* format : {"text", "json", "csv"}) {
            const QString output = run(say("jobs prod --reveal --format %1", format));
            QS_CONTAINS(output, "api_key=Zq7Jx8a");
            QVERIFY(output.count("Zq7Jx8") > 2);
        }
        for (const QString& detail : details.filter(isRedis ? "media" : "logins"))
            QS_CONTAINS(run(detail + " --reveal"), "Zq7Jx8");
        QVERIFY(filesIn(serve.home()) == files);
    }

    void theServersOwnErrorIsMasked()
    {
        try {
            Database().run("SELECT 'token=Zq7Jx8'::int");
            QFAIL("it was taken for a number");
        } catch (const SqlError& error) {
            QS_CONTAINS(error.message(), "token=***");
        }
    }

    void olderFilesAreMaskedOnTheirWayOut()
    {
        QJsonObject record = alertToRecord(olderAlert());
        record.remove("masked");
        const QTemporaryDir folder;
        ArchiveWriter history(folder.filePath("history.sqlite"), 1 << 30, [](const QString&) {});
        history.attempt([&](Archive& archive) {
            archive.file().run("put_alert", {"db", "id", 1, QString::fromUtf8(QJsonDocument(record).toJson())});
            archive.file().run("put_marker", {"db", "", 1, "deploy with token=Zq7Jx8"});
        });
        const Alert alert = history.readPast("db").alerts.at(0);
        QS_HOLDS_NO_SECRET("history", QJsonDocument(alertToRecord(alert)).toJson());
        QCOMPARE(factOf(alert, "query").text, "UPDATE jobs SET a = ?, b = ?");
        QCOMPARE(factOf(alert, "pid").json.toInt(), 7);
        QString label;
        history.attempt([&](Archive& archive) { label = archive.marks("db").at(0).label; });
        QCOMPARE(label, "deploy with token=***");

        const QJsonObject incident{{"summary", leakyError()}, {"detail", leakyError()}};
        const QString notices =
            QJsonDocument(IncidentTracker::fromJson({{"incidents", QJsonArray{incident}}}).toJson()).toJson();
        QS_HOLDS_NO_SECRET("notices", notices);
        QS_CONTAINS(notices, "api_key=***");

        QJsonObject entry = QJsonDocument::fromJson(
                                readFile(sourcePath("tests/fixtures/0.1/journal.jsonl")).section('\n', 0, 0).toUtf8())
                                .object();
        entry["summary"] = leakyError();
        writeFile(dataPath("journal.jsonl"), QJsonDocument(entry).toJson(QJsonDocument::Compact) + '\n');
        const QString summary = Journal().read(entry["database"].toString()).at(0).summary;
        QS_HOLDS_NO_SECRET("the journal", summary);
        QS_CONTAINS(summary, "api_key=***");
    }

    void whatAnOlderServeSendsIsMasked()
    {
        LiveState live{.verdict = {.headline = leakyError()}, .openAlerts = {olderAlert()}};
        live.sample.queues.emplace_back().errors.push_back({leakyError()});
        live.sample.serverHealth.emplace().sessions =
            Reading<std::vector<Session>>::exact({{.query = "SELECT 'Zq7Jx8'"}});
        QHttpServer older;
        older.route("/api/1/sources", [] { return encodeMessage(SourceList{.protocol = 1, .sources = {{"a"}}}); });
        older.route("/api/1/sources/a/live", [&] { return encodeMessage(live); });
        older.route("/api/1/sources/a/past", [] { return encodeMessage(PastState{.closedAlerts = {olderAlert()}}); });
        const QString url = say("http://127.0.0.1:%1", older.listen(QHostAddress::LocalHost));

        qputenv("QUEUESCOPE_TOKEN", SharedServe::token);
        const auto restore = qScopeGuard([] { qunsetenv("QUEUESCOPE_TOKEN"); });
        std::optional<ServeUpdate> first;
        const ServeLink link(Source::resolve(url, configFrom()), false, 1s,
                             [&](const ServeUpdate& update) { first = first.value_or(update); });
        QTRY_VERIFY_WITH_TIMEOUT(first, 30'000);
        const ServeUpdate update = first.value_or(ServeUpdate());
        QCOMPARE(update.error, "");
        const QString taken = encodeMessage(update.sources.at(0).live.value_or(LiveState())) +
                              encodeMessage(update.sources.at(0).past.value_or(PastState()));
        QS_HOLDS_NO_SECRET("the protocol", taken);
        QS_CONTAINS(taken, "SELECT ?");
        QS_CONTAINS(taken, "api_key=***");
    }
};

QS_SUITE(SecretsTest)
#include "tst_Secrets.moc"
