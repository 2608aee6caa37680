#include "tests/scorecard/liverun.h"

#include "models/figures/clock.h"
#include "tests/scorecard/troupe.h"
#include "tests/support/watch.h"

#include <QEventLoop>

namespace qs::test {

namespace {

/// Returns once it has replayed a commit, as any standby in use has.
std::unique_ptr<PgServer> startCaughtUpStandby(const QString& primary)
{
    auto standby = std::make_unique<PgServer>(scorecardServer(primary));
    runScript(primary, "CREATE TABLE standby_mark ()");
    runScript(standby->url("postgres"), "DO $$ BEGIN WHILE pg_last_xact_replay_timestamp() IS NULL LOOP "
                                        "PERFORM pg_sleep(0.05); END LOOP; END $$");
    return standby;
}

LiveRun watchCase(const ScoreCase& scoreCase, const QString& url)
{
    Config config = configFrom();
    LiveRun run;
    Recording& recording = run.recording;
    if (!scoreCase.isEndless) {
        // As `check --for` does.
        config.interval = std::min(config.interval, scoreCase.watch / 8);
        recording.length = scoreCase.watch;
    }
    recording.interval = config.interval;

    SourceMonitor monitor(Source::resolve(url, config), config, {.isAwaited = recording.length.has_value()});
    QEventLoop events;
    QObject::connect(&monitor, &SourceView::updated, &events, [&] {
        const Sample& latest = monitor.latest();
        std::vector<Sample>& samples = recording.samples;
        if (monitor.history().isEmpty() || (!samples.empty() && samples.back().at == latest.at))
            return;
        samples.push_back(latest);
        for (const TableStats& table : latest.tables)
            recording.sql[table.name] = monitor.history().sqlOf(table.name);
        run.diagnosis = {monitor.verdict(), monitor.alerts()};
        if (latest.at - samples.front().at >= scoreCase.watch)
            events.quit();
    });
    events.exec();
    return run;
}

} // namespace

LiveRun runLive(const ScoreCase& scoreCase, const Clusters& clusters, PgServer& server)
{
    clusters.restore(scoreCase, server);
    const QString url = server.url("postgres");
    if (scoreCase.workload.heartbeat && !scoreCase.system.heartbeat.isEmpty())
        runScript(url, scoreCase.system.heartbeat);
    for (const QString& script : scoreCase.stage)
        runScript(url, script);

    std::unique_ptr<PgServer> standby;
    if (scoreCase.onStandby) {
        standby = startCaughtUpStandby(url);
        for (const QString& script : *scoreCase.onStandby)
            runScript(standby->url("postgres"), script);
    }

    CaseSessions troupe(url, scoreCase);
    for (const QString& script : scoreCase.then)
        runScript(url, script);
    troupe.play();
    // Long enough for every session to have connected and run once.
    std::this_thread::sleep_for(1500ms);

    LiveRun run = watchCase(scoreCase, standby ? standby->url("postgres") : url);
    if (const QString error = troupe.error(); !error.isEmpty())
        throw Error("one of its sessions failed: " + error);
    return run;
}

} // namespace qs::test
