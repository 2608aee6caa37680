#include "tests/benchmarks/benchmarks.h"
#include "tests/support/upgradeload.h"
#include "tests/support/windowdriver.h"
#include "views/charts/chartstack.h"

#include <QCoreApplication>
#include <QElapsedTimer>

namespace qs::test {

/// Opens the window and prints a line once a chart with data has been painted.
int showFirstChart(const QString& url)
{
    WindowDriver ui(url);
    const auto* charts = ui.find<ChartStack>("charts");
    if (!QTest::qWaitFor([&] { return !charts->plotted("ready").empty(); }))
        return 1;
    ui.window.grab();
    std::puts("painted");
    return std::fflush(stdout);
}

static void measureFirstChart()
{
    Database db;
    createDemoLayouts(db);
    addBossJobs(db, "emails", 20'000, 1min);
    std::vector<qint64> times;
    for (int run = 0; run < 11; ++run) {
        QElapsedTimer timer;
        timer.start();
        Background child(QCoreApplication::applicationFilePath(), {"--first-chart", db.url()});
        times.push_back(timer.elapsed());
        child.process().waitForFinished();
    }
    std::sort(times.begin(), times.end());
    qInfo("process start to first chart: median %lld ms, slowest %lld ms", times[times.size() / 2], times.back());
}

static void measureUpgrade()
{
    Database db;
    const UpgradeUnderLoad run = upgradeUnderLoad(db, 20'000);
    qInfo("upgrade of 25 partitions and 500,000 jobs: %s, %.1f s in all; slowest worker statement %.0f ms, %lld "
          "failed, %d jobs run twice",
          qPrintable(run.fix.json()["message"].toString()), run.took.count(), run.workers["slowestMs"].toDouble(),
          static_cast<long long>(run.workers["errors"].toArray().size()), run.workers["twice"].toInt());
}

static void measureFetchGain()
{
    Database boss;
    runClient("pg-boss", {"12.29", boss.url(), "fill"});
    boss.run("TRUNCATE pgboss.job");
    boss.runAndFlush(
        "INSERT INTO pgboss.job (name, data) SELECT 'emails', to_jsonb(n) FROM generate_series(1, 50000) n; ANALYZE");
    Database fedify;
    runClient("fedify", {fedify.url(), "fill", "fedify_message_v2"});
    fedify.runAndFlush(
        "INSERT INTO fedify_message_v2 (message) SELECT to_jsonb(n) FROM generate_series(1, 50000) n; ANALYZE");
    qInfo("fetch buffers at 50,000 due jobs: pg-boss %.0f times fewer, Fedify %.0f times fewer",
          proofRatio(runFix(boss.url(), {"upgrade-pg-boss", "--apply"}), "created_on: buffers"),
          proofRatio(runFix(fedify.url(), {"rebuild-fetch-index", "--apply"}), "buffers"));
}

void measureStartAndActions()
{
    measureFirstChart();
    measureUpgrade();
    measureFetchGain();
}

} // namespace qs::test
