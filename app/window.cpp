#include "app/commands.h"
#include "app/demo/demo.h"
#include "views/guidebar.h"
#include "views/mainwindow.h"
#include "views/wall/stayawake.h"
#include "views/wall/wallscreen.h"

#include <QApplication>
#include <QSettings>

namespace qs {

namespace {

Config demoConfig(Config config, const Options& options)
{
    config.interval = options.interval.value_or(1s);
    // Its server is nobody's, and its charts should move.
    config.budget.calm = config.budget.incident;
    if (options.incident.isEmpty() && options.configPath.isEmpty())
        config.rules["wait-target"].byQueueName["emails"] = {.hold = 4s, .target = WaitTarget{0.99, 30s}};
    return config;
}

std::unique_ptr<Demo> startDemoIn(Fleet& fleet, const Options& options)
{
    auto demo = std::make_unique<Demo>(options.incident, !options.wall);
    QObject::connect(demo.get(), &Demo::failed, &fleet, complain);
    QObject::connect(demo.get(), &Demo::ready, &fleet, [&, demo = demo.get()](const QString& url) {
        const Source source = demo->source(url);
        Recorder* recorder = demo->recorder();
        fleet.addMonitor(source, demoConfig(fleet.config(), options), recorder);
        if (recorder) {
            QObject::connect(demo, &Demo::marked, recorder, [recorder, key = source.key()](const QString& text) {
                recorder->mark(key, {clockNow(), {}, text});
            });
        }
    });
    return demo;
}

int showWall(const Options& options, bool withDemo)
{
    applyTheme(options.theme.value_or(ThemeKind::Dark));
    std::unique_ptr<Demo> demo;
    Fleet fleet(configFor(options), {.isPublic = true});
    if (withDemo) {
        demo = startDemoIn(fleet, options);
        QObject::connect(demo.get(), &Demo::failed, &fleet, [] { QApplication::exit(exitCouldNotSee); });
    }
    for (Source& source : withDemo ? std::vector<Source>() : requiredSources(options, fleet.config()))
        fleet.add(std::move(source));

    WallScreen wall(fleet);
    const StayAwake awake;
    onInterrupt(&wall, [] { QApplication::exit(); });
    // A kiosk may have no window manager to make it fill the screen.
    wall.setGeometry(wall.screen()->geometry());
    wall.showFullScreen();
    return QApplication::exec();
}

int showWindow(const Options& options, bool startWithDemo)
{
    if (options.wall)
        return showWall(options, startWithDemo);
    QSettings settings("queuescope", "window");
    const bool wasDark = settings.value("dark", currentThemeKind() == ThemeKind::Dark).toBool();
    applyTheme(options.theme.value_or(wasDark ? ThemeKind::Dark : ThemeKind::Light));

    // Declared first so that its server outlives the monitors.
    std::unique_ptr<Demo> demo;
    Fleet fleet(configFor(options));
    fleet.keepHistory();
    fleet.sendNotices(true);
    for (Source& source : startWithDemo ? std::vector<Source>() : sourcesFor(options.arguments, fleet.config()))
        fleet.add(std::move(source));

    MainWindow window(fleet);
    for (const SourceView* monitor : fleet.monitors()) {
        const Endpoint* serve = monitor->origin().serve();
        if (const auto link = serve ? IncidentLink::in(serve->url) : std::nullopt)
            window.openIncident(*link);
    }
    const auto startDemo = [&] {
        if (demo && !demo->hasFailed())
            return;
        // Its history file goes with it.
        for (const SourceView* monitor : std::vector(fleet.monitors())) {
            if (monitor->source().isThrowaway)
                fleet.remove(monitor);
        }
        window.narrate("Starting a throwaway PostgreSQL…");
        demo = startDemoIn(fleet, options);
        QObject::connect(demo.get(), &Demo::ready, &window, [&] {
            window.narrate({});
            window.setChartSpan(5min);
        });
        QObject::connect(demo.get(), &Demo::guided, window.guide(), &GuideBar::guide);
        QObject::connect(window.guide(), &GuideBar::pageWanted, demo.get(),
                         [&](const QString& page) { window.showPage(page); });
        QObject::connect(window.guide(), &GuideBar::advanced, demo.get(), &Demo::advance);
        QObject::connect(demo.get(), &Demo::failed, &window,
                         [&](const QString& why) { window.narrate("The demo failed: " + why); });
    };
    QObject::connect(&window, &MainWindow::demoRequested, &window, startDemo);
    QObject::connect(&window, &MainWindow::themeChosen, &window,
                     [&] { settings.setValue("dark", currentThemeKind() == ThemeKind::Dark); });
    onInterrupt(&window, [&] { window.cancelActionsThen([] { QApplication::exit(); }); });
    if (startWithDemo)
        startDemo();

    window.restoreGeometry(settings.value("geometry").toByteArray());
    window.show();
    const int code = QApplication::exec();
    if (!startWithDemo)
        settings.setValue("geometry", window.saveGeometry());
    return code;
}

int serveDemo(const Options& options)
{
    QObject context;
    onInterrupt(&context, QCoreApplication::quit);
    Demo demo(options.incident, false);
    QObject::connect(&demo, &Demo::ready, &context, [](const QString& url) { print(url + '\n'); });
    QObject::connect(&demo, &Demo::guided, &context,
                     [](const QString& title, const QString& text) { print(say("%1: %2\n", title, text)); });
    QObject::connect(&demo, &Demo::failed, &context, [](const QString& why) {
        complain(why);
        QCoreApplication::exit(exitCouldNotSee);
    });
    return QCoreApplication::exec();
}

} // namespace

int runWindow(const Options& options)
{
    return showWindow(options, false);
}

int runDemo(const Options& options)
{
    if (!options.arguments.isEmpty())
        throw Error("demo starts its own server and takes no connection string");
    if (options.list) {
        for (const Incident& incident : allIncidents())
            print(say("%1  %2\n", incident.name.leftJustified(22), incident.description));
        return 0;
    }
    if (!options.incident.isEmpty())
        incidentNamed(options.incident);
    return options.serve ? serveDemo(options) : showWindow(options, true);
}

} // namespace qs
