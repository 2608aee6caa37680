#include "app/commands.h"
#include "models/threads/failures.h"
#include "models/threads/thread.h"

#include <QApplication>

#include <atomic>
#include <csignal>

#ifdef Q_OS_UNIX
#include <unistd.h>
#endif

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
        return std::make_unique<GuardedApplication<QCoreApplication>>(argc, argv);
    }
    // Qt aborts when it finds no display, so its last words are the only place to say what to do.
    qInstallMessageHandler([](QtMsgType type, const QMessageLogContext&, const QString&) {
        if (type == QtFatalMsg) {
            complain(noDisplayMessage);
            std::_Exit(exitCouldNotSee);
        }
    });
    auto application = std::make_unique<GuardedApplication<QApplication>>(argc, argv);
    qInstallMessageHandler(nullptr);
    QApplication::setDesktopFileName("queuescope");
    return application;
}

int runCommand(const Options& options)
{
    // A command that ends by itself fails instead, since its result could be wrong.
    std::optional<EventGuard> guard;
    if (options.command.isEmpty() || options.command == u"demo" || options.command == u"serve") {
        guard.emplace([last = QString()](const QString& why) mutable {
            if (std::exchange(last, why) != why)
                complain(why);
        });
    }
    const QMap<QString, int (*)(const Options&)> commands{
        {"", runWindow},       {"demo", runDemo},   {"check", runCheck}, {"fix", runFix},  {"snapshot", runSnapshot},
        {"report", runReport}, {"serve", runServe}, {"jobs", runJobs},   {"mark", runMark}};
    return commands[options.command](options);
}

/// As the application is destroyed, Qt waits without a limit for its own threads, such as a name look-up.
void limitTheRestOfExit([[maybe_unused]] int code)
{
#ifdef Q_OS_UNIX
    static std::atomic_int exitCode;
    exitCode = code;
    std::signal(SIGALRM, [](int) { std::_Exit(exitCode); });
    alarm(3);
#endif
}

int run(int& argc, char** argv, std::unique_ptr<QCoreApplication>& application)
{
    QStringList arguments;
    for (int i = 0; i < argc; ++i)
        arguments << QString::fromLocal8Bit(argv[i]);
    const Options options = parseOptions(arguments);
    if (!options.reply.isEmpty()) {
        print(options.reply);
        return 0;
    }

    // Qt is to see none of the arguments.
    argc = 1;
    application = createApplication(options, argc, argv);
    return runCommand(options);
}

} // namespace

int main(int argc, char** argv)
{
    std::unique_ptr<QCoreApplication> application;
    int code = exitCouldNotSee;
    if (const auto failure = failureOf([&] { code = run(argc, argv, application); }))
        complain(*failure);
    joinThreadsOrExit(code);
    limitTheRestOfExit(code);
    return code;
}
