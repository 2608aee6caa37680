#include "models/figures/clock.h"
#include "models/files/files.h"
#include "models/monitor/sourcemonitor.h"
#include "tests/benchmarks/benchmarks.h"
#include "tests/support/otherstores.h"
#include "tests/support/tcpproxy.h"
#include "tests/support/windowdriver.h"
#include "views/charts/chartstack.h"

#include <QCoreApplication>
#include <QEventLoop>
#include <QFileInfo>
#include <QRegularExpression>
#include <QScrollBar>
#include <QSignalBlocker>
#include <QTimer>

#include <ctime>
#include <random>

namespace qs::test {

namespace {

void runEvents(Seconds length)
{
    QEventLoop loop;
    QTimer::singleShot(toMilliseconds(length), &loop, &QEventLoop::quit);
    loop.exec();
}

double residentMegabytes()
{
    return QRegularExpression(R"(VmRSS:\s*(\d+))").match(readFile("/proc/self/status")).captured(1).toDouble() / 1024;
}

/// How long the window's thread is kept from a timer that wants it every 10 ms.
void printStalls(const char* what)
{
    runEvents(10s);
    std::vector<double> stalls;
    QTimer beat;
    beat.setTimerType(Qt::PreciseTimer);
    Seconds last = steadyNow();
    QObject::connect(&beat, &QTimer::timeout, [&] {
        const Seconds now = steadyNow();
        stalls.push_back((now - std::exchange(last, now)).count() * 1000);
    });
    beat.start(10ms);
    runEvents(20s);
    qInfo("%s: the window's thread answers within %.0f ms 99 times in 100, and %.0f ms at worst", what,
          percentile(stalls, 0.99), percentile(stalls, 1));
}

Sample noisySample(Instant at, int queues, std::mt19937& random)
{
    const auto count = [&](unsigned most) { return Count(static_cast<qint64>(random() % most), Quality::Exact, at); };
    const auto rate = [&] { return Rate(static_cast<double>(random() % 100), Quality::Estimate, at); };
    Sample sample{.at = at,
                  .serverHealth = ServerHealth{.subtransactions = {.deepest = count(9), .slruAccesses = rate()}},
                  .discovered = true};
    sample.tables.push_back(
        {.name = "t", .liveTuples = count(9000), .deadTuples = count(900), .vacuumThreshold = count(9000)});
    for (int i = 0; i < queues; ++i)
        sample.queues.push_back({{"s", "t", say("q%1", i)},
                                 false,
                                 false,
                                 count(90),
                                 count(20),
                                 count(20),
                                 count(5),
                                 Age(Seconds(random() % 5), Quality::Exact, at),
                                 rate(),
                                 rate()});
    return sample;
}

QFileInfo configFile(const QString& toml)
{
    writeFile(dataPath("benchmark.toml"), toml.toUtf8());
    return QFileInfo(dataPath("benchmark.toml"));
}

} // namespace

void measureManyQueues()
{
    const auto server = startServer({"max_connections=200"});
    for (const auto& [sources, queues, age] : {std::tuple{1, 1000, 0s}, {1, 1000, 3600s}, {50, 20, 0s}}) {
        QString toml;
        for (int source = 0; source < sources; ++source) {
            Database db(*server);
            db.runFile("pg_boss_layout");
            db.run(say(
                "INSERT INTO pgboss.queue SELECT 'q' || n FROM generate_series(4, %1) n; INSERT INTO pgboss.job (name, "
                "created_on, start_after) "
                "SELECT name, at, at FROM pgboss.queue, (SELECT now() - interval '%2 s' AS at) due WHERE at < now()",
                queues, age.count()));
            toml += say("[[source]]\nname = 's%1'\nurl = '%2'\n", source, db.url());
        }
        WindowDriver ui(configFile(toml));
        ui.window.resize(1920, 1080);
        printStalls(qPrintable(say("%1 of %2 queues, %3", formatCount(sources, "source"), queues,
                                   age > 0s ? "each with two alerts" : "healthy")));
    }
}

void measureQueueTable()
{
    constexpr int queues = 2000;
    constexpr int pollsInFiveMinutes = 150;
    applyTheme(ThemeKind::Light);
    Fleet fleet(configFrom(), {.polls = false});
    SourceMonitor& monitor = fleet.addMonitor(Source::resolve("dbname=synthetic", {}), fleet.config());
    MainWindow window(fleet);
    window.resize(1920, 1080);
    window.showPage("queues");
    window.show();
    auto* table = window.findChild<TableView*>("All queues");

    const auto millisecondsOf = [](const auto& work) {
        const Seconds before = steadyNow();
        work();
        QCoreApplication::processEvents();
        return (steadyNow() - before).count() * 1000;
    };
    std::mt19937 random(7);
    std::vector<double> judging;
    const auto poll = [&](Instant at) {
        Sample sample = noisySample(at, queues, random);
        const QSignalBlocker drawsLater(monitor);
        judging.push_back(millisecondsOf([&] { monitor.accept(std::move(sample)); }));
    };
    const Instant start = clockNow() - 5min;
    for (int past = 0; past < pollsInFiveMinutes; ++past)
        poll(start + past * 2s);

    const auto print = [](const char* what, const std::vector<double>& times) {
        qInfo("%d queues at 1080p, %s: median %.1f ms, 95th percentile %.1f ms", queues, what, percentile(times, 0.5),
              percentile(times, 0.95));
    };
    const auto measure = [&](const char* what, bool polls, bool scrolls) {
        std::vector<double> frames;
        for (int frame = 0; frame < 40; ++frame) {
            if (polls)
                poll(clockNow());
            frames.push_back(millisecondsOf([&] {
                if (polls)
                    emit monitor.updated();
                if (scrolls)
                    table->verticalScrollBar()->setValue(frame * 47);
            }));
        }
        print(what, frames);
    };
    measure("a frame of the table with new figures in every row", true, false);
    measure("a frame of the table scrolled by more than a screen", false, true);
    measure("both in one frame", true, true);
    table->sortByColumn(3, Qt::DescendingOrder);
    measure("both, sorted by Ready", true, true);
    if (table->model()->rowCount() != queues || table->model()->index(0, 3).data().toInt() == 0)
        throw Error("the table did not show the figures");
    window.showPage("overview");
    measure("a frame of the Overview with new figures", true, false);
    print("storing and judging a poll, which is on the same thread", judging);
    qInfo("%.0f MB resident", residentMegabytes());
}

void measureDayOfHistory(int queues)
{
    applyTheme(ThemeKind::Light);
    Fleet fleet(configFrom(), {.polls = false});
    fleet.keepHistory();
    SourceMonitor& monitor = fleet.addMonitor(Source::resolve("dbname=synthetic", {}), fleet.config());
    MainWindow window(fleet);
    window.resize(1920, 1080);
    window.showPage("charts");
    window.show();
    auto* charts = window.findChild<ChartStack*>();

    std::mt19937 random(7);
    const Instant start = clockNow() - 30h;
    constexpr int pollsInAnHour = 1800;
    constexpr int spike = 20 * pollsInAnHour + 7;
    for (int poll = 1; poll <= 30 * pollsInAnHour; ++poll) {
        Sample sample = noisySample(start + poll * 2s, queues, random);
        if (poll == spike)
            sample.queues[0].ready = Count(777, Quality::Exact, sample.at);
        const QSignalBlocker drawsRarely(poll % 200 == 0 ? nullptr : &monitor);
        monitor.accept(std::move(sample));
        if (poll % 200 == 0) {
            // Waits for the history file to catch up.
            QEventLoop loop;
            monitor.recorder()->readPast({}, &loop, [&](const Past&) { loop.quit(); });
            loop.exec();
        }
        if (poll >= 24 * pollsInAnHour && poll % (3 * pollsInAnHour) == 0)
            qInfo("%d queues after %d h: %.0f MB resident, history file %.0f MB", queues, poll / pollsInAnHour,
                  residentMegabytes(), static_cast<double>(QFileInfo(Recorder::path()).size()) / (1 << 20));
    }

    charts->setSpan(24h);
    runEvents(3s);
    std::vector<double> frames;
    int withPeak = 0;
    for (int frame = 0; frame < 300; ++frame) {
        const Instant end = start + 30h - 10min - frame * 1min;
        const Seconds before = steadyNow();
        charts->moveTo({end - 24h, end});
        QCoreApplication::processEvents();
        frames.push_back((steadyNow() - before).count() * 1000);
        const auto points = charts->plotted("ready");
        withPeak +=
            std::any_of(points.begin(), points.end(), [](const QPointF& point) { return point.y() == 777; }) ? 1 : 0;
    }
    if (withPeak == 0)
        throw Error("the history was not drawn");
    qInfo("panning 24 h at 1080p: median %.1f ms a frame, 95th percentile %.1f ms; a one-poll peak is drawn in %d of "
          "300; %.0f MB resident",
          percentile(frames, 0.5), percentile(frames, 0.95), withPeak, residentMegabytes());
}

void measureIdleWindow()
{
    Database db;
    createDemoLayouts(db);
    WindowDriver ui(configFile(say("[[source]]\nname = 's'\nurl = '%1'\n", db.url())));
    ui.window.resize(1920, 1080);
    runEvents(10s);
    const std::clock_t before = std::clock();
    runEvents(60s);
    qInfo("idle window at 1080p: %.1f%% of a core",
          static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC / 60 * 100);
}

void measureSilence()
{
    for (const char* kind : {"postgres", "mysql", "redis"}) {
        AnyStore store(kind);
        store.client("fill");
        TcpProxy proxy(store.port());
        proxy.setRoundTrip(20ms);
        auto ui = std::make_unique<WindowDriver>(
            configFile(say("[[source]]\nname = 's'\nurl = '%1'\n", proxy.reroute(store.url()))));
        const SourceView& source = *ui->fleet.monitors().front();
        while (!source.isLive())
            runEvents(10ms);
        proxy.setSilent(true);
        const Seconds silenced = steadyNow();
        while (source.isLive())
            runEvents(10ms);
        const Seconds noticed = steadyNow() - silenced;
        runEvents(2s);
        const Seconds closing = steadyNow();
        ui.reset();
        qInfo("a silent connection to %s: shown as down after %.1f s; closing then takes %.0f ms", kind,
              noticed.count(), (steadyNow() - closing).count() * 1000);
    }
}

} // namespace qs::test
