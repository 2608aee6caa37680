#include "app/commands.h"
#include "app/demo/demo.h"
#include "views/mainwindow.h"
#include "views/wall/stayawake.h"
#include "views/wall/wallscreen.h"

#include <QApplication>
#include <QSettings>

namespace qs {

namespace {

/// The demo's story lasts two minutes, so it cannot wait for the usual five.
Config demoConfig(Config config, const Options& options)
{
    config.interval = options.interval.value_or(1s);
    if (options.incident.isEmpty() && options.configPath.isEmpty()) {
        config.rules["backlog-age"].limits.warning = 15;
        config.rules["backlog-age"].limits.critical = 60;
    }
    return config;
}

std::unique_ptr<Demo> startDemoIn(Fleet& fleet, const Options& options)
{
    auto demo = std::make_unique<Demo>(options.incident);
    QObject::connect(demo.get(), &Demo::failed, &fleet, complain);
    QObject::connect(demo.get(), &Demo::ready, &fleet, [&](const QString& url) {
        fleet.addMonitor({.name = "demo", .connection = ConnectionSpec::parse(url), .isThrowaway = true},
                         demoConfig(fleet.config(), options));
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
    const auto startDemo = [&] {
        if (demo && !demo->hasFailed())
            return;
        window.narrate("Starting a throwaway PostgreSQL…");
        demo = startDemoIn(fleet, options);
        QObject::connect(demo.get(), &Demo::narrated, &window, &MainWindow::narrate);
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
    Demo demo(options.incident);
    QObject::connect(&demo, &Demo::ready, &context, [](const QString& url) { print(url + '\n'); });
    QObject::connect(&demo, &Demo::narrated, &context, [](const QString& line) { print(line + '\n'); });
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
