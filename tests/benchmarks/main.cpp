#include "tests/support/suite.h"
#include "tests/support/windowdriver.h"
#include "views/charts/chartstack.h"

#include <QApplication>
#include <QElapsedTimer>

namespace {

/// The child's part: opens the window and prints a line once a chart with data has been painted.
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

void measureFirstChart()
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

} // namespace

int main(int argc, char** argv)
{
    try {
        const QTemporaryDir home;
        isolateFromUser(home.path());
        const QApplication application(argc, argv);
        if (QApplication::arguments().value(1) == u"--first-chart")
            return showFirstChart(QApplication::arguments().value(2));
        measureFirstChart();
        stopServers();
    } catch (const std::exception& error) {
        qCritical("%s", error.what());
        return 1;
    }
}
