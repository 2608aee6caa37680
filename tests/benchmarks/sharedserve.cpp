#include "tests/support/sharedserve.h"

#include "models/figures/clock.h"
#include "models/monitor/recorder.h"
#include "models/remote/serveclient.h"
#include "tests/benchmarks/benchmarks.h"
#include "tests/benchmarks/livewatch.h"
#include "tests/support/tcpproxy.h"
#include "tests/support/windowdriver.h"
#include "views/charts/chartstack.h"

#include <QRandomGenerator>
#include <QThread>

namespace qs::test {

namespace {

/// Asks as a window does, but does not decode the answers: that work is on the clients' own machines.
void followServe(const QString& url, const std::stop_token& stop)
{
    try {
        ServeClient client(parsePlace(url), {}, false, stop);
        QHash<QString, qint64> revisions;
        do {
            QStringList paths;
            for (const ListedSource& listed : client.list().sources) {
                if (std::exchange(revisions[listed.id], listed.liveRevision) != listed.liveRevision)
                    paths << say("sources/%1/live", listed.id);
            }
            client.get(paths);
        } while (sleepUnlessStopped(stop, 1s));
    } catch (const Error& error) {
        if (!stop.stop_requested())
            qWarning("a client failed: %s", error.what());
    }
}

void measureClients()
{
    const auto server = startServer({"shared_preload_libraries=pg_stat_statements"});
    std::vector<std::unique_ptr<Database>> databases;
    QString toml;
    for (int i = 0; i < 20; ++i) {
        Database& db = *databases.emplace_back(std::make_unique<Database>(*server));
        db.runFile("pg_boss_layout");
        db.repeat("app",
                  "INSERT INTO pgboss.job (name, state, started_on, completed_on) VALUES ('emails', 'completed', "
                  "now(), now())",
                  1s);
        db.run(i == 0 ? "CREATE EXTENSION pg_stat_statements; CREATE ROLE watcher LOGIN SUPERUSER" : "SELECT");
        toml += sourceToml(say("db%1", i), db.urlFor("watcher"));
    }
    const SharedServe serve(toml, "2s");
    QThread::sleep(30);
    for (const int clients : {0, 50}) {
        std::vector<std::jthread> threads;
        threads.reserve(clients);
        for (int i = 0; i < clients; ++i)
            threads.emplace_back([&](const std::stop_token& stop) { followServe(serve.url(), stop); });
        const QString statements =
            "SELECT sum(calls)::bigint n FROM pg_stat_statements WHERE userid = 'watcher'::regrole";
        const qint64 statementsBefore = databases[0]->number(statements);
        const double before = cpuTimeOfProcess(serve.pid()).count();
        QThread::sleep(30);
        qInfo("%d clients on 20 sources, for 30 s: serve takes %.1f%% of a core, and runs %lld statements", clients,
              (cpuTimeOfProcess(serve.pid()).count() - before) / 30 * 100,
              databases[0]->number(statements) - statementsBefore);
    }
}

void measureAttaching()
{
    Database db;
    db.runFile("pg_boss_layout");
    SharedServe serve(sourceToml("prod", db.url()), "2s");
    serve.stop();
    const QString key = Source::resolve(db.url(), {}).key();
    Archive archive(serve.home() + "/queuescope/history.sqlite", qint64(1) << 30);
    for (Instant at = clockNow() - 24h; at < clockNow(); at += 2s) {
        Additions added{at};
        for (const Metric metric : allMetrics()) {
            const auto value = static_cast<float>(QRandomGenerator::global()->bounded(1000));
            added.points.emplace_back(seriesKey(metric, {"pg-boss", "pgboss.job", "emails"}),
                                      Point{at, value, value, Quality::Exact});
        }
        archive.record(key, added);
    }
    serve.start();
    QThread::sleep(3);
    TcpProxy network(serve.port());
    network.setRoundTrip(80ms);
    WindowDriver ui;
    ui.window.setChartSpan(24h);
    const Seconds began = steadyNow();
    ui.fleet.add(Source::resolve(say("http://127.0.0.1:%1", network.port()), ui.fleet.config()));
    if (!QTest::qWaitFor([&] { return ui.find<ChartStack>("charts")->plotted("ready").size() > 200; }, 30'000))
        throw Error("the history was not drawn");
    ui.window.grab();
    qInfo("a day of 21 lines is drawn %.2f s after attaching from 80 ms away", (steadyNow() - began).count());
}

} // namespace

void measureSharedServe()
{
    qputenv("QUEUESCOPE_TOKEN", SharedServe::token);
    measureAttaching();
    measureClients();
}

} // namespace qs::test
