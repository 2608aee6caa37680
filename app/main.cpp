#include "app/commands.h"

#include <QApplication>

namespace {

using namespace qs;

constexpr auto noDisplayMessage = "there is no display to open a window on. Without one, use `queuescope check CONN`, "
                                  "`queuescope snapshot` or `queuescope demo --serve`";

std::unique_ptr<QCoreApplication> createApplication(const Options& options, int& argc, char** argv)
{
    const bool drawsWall = options.command == u"serve" && configFor(options).serve.showsWall;
    if (options.command == u"snapshot" || options.command == u"report" || drawsWall) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        // A 4K picture is for a 4K screen, which draws everything twice the size.
        if (std::min(options.size.width(), options.size.height()) >= 2000)
            qputenv("QT_SCALE_FACTOR", "2");
    } else if (!options.command.isEmpty() && (options.command != u"demo" || options.serve || options.list)) {
        return std::make_unique<QCoreApplication>(argc, argv);
    }
    // Qt aborts when it finds no display, so its last words are the only place to say what to do.
    qInstallMessageHandler([](QtMsgType type, const QMessageLogContext&, const QString&) {
        if (type == QtFatalMsg) {
            complain(noDisplayMessage);
            std::_Exit(exitCouldNotSee);
        }
    });
    auto application = std::make_unique<QApplication>(argc, argv);
    qInstallMessageHandler(nullptr);
    QApplication::setDesktopFileName("queuescope");
    return application;
}

int run(int argc, char** argv)
{
    QStringList arguments;
    for (int i = 0; i < argc; ++i)
        arguments << QString::fromLocal8Bit(argv[i]);
    const Options options = parseOptions(arguments);
    if (!options.reply.isEmpty()) {
        print(options.reply);
        return 0;
    }

    int programOnly = 1;
    const auto application = createApplication(options, programOnly, argv);
    const QMap<QString, int (*)(const Options&)> commands{
        {"", runWindow},       {"demo", runDemo},   {"check", runCheck}, {"fix", runFix},  {"snapshot", runSnapshot},
        {"report", runReport}, {"serve", runServe}, {"jobs", runJobs},   {"mark", runMark}};
    return commands[options.command](options);
}

} // namespace

int main(int argc, char** argv)
{
    try {
        return run(argc, argv);
    } catch (const std::exception& error) {
        complain(QString::fromUtf8(error.what()));
        return exitCouldNotSee;
    }
}
