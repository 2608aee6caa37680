#include "models/threads/failures.h"
#include "models/threads/thread.h"
#include "tests/benchmarks/benchmarks.h"

#include <QApplication>
#include <QMap>
#include <QProcess>

/// Usage: queuescope_benchmarks [NAME [PART]]. With no name it runs each in a process of its own.
int main(int argc, char** argv)
{
    const QMap<QString, void (*)()> benchmarks{{"start", measureStartAndActions},
                                               {"capacity", measureCapacity},
                                               {"depth", measureDepth},
                                               {"distant", measureDistant},
                                               {"freeze", measureFreeze},
                                               {"jobs", measureJobs},
                                               {"serve", measureSharedServe},
                                               {"server-time", measureServerTime},
                                               {"stores", measureOtherStores},
                                               {"queues", measureManyQueues},
                                               {"table", measureQueueTable},
                                               {"memory", [] { measureDayOfHistory(100); }},
                                               {"pan", [] { measureDayOfHistory(2); }},
                                               {"idle", measureIdleWindow},
                                               {"silence", measureSilence}};
    try {
        const QTemporaryDir home;
        isolateFromUser(home.path());
        const GuardedApplication<QApplication> application(argc, argv);
        const QString wanted = QApplication::arguments().value(1);
        if (wanted == u"--first-chart") {
            const int code = showFirstChart(QApplication::arguments().value(2));
            joinThreadsOrExit(code);
            return code;
        }
        if (wanted.isEmpty()) {
            const auto fails = [](const QString& name) {
                return QProcess::execute(QApplication::applicationFilePath(), {name}) != 0;
            };
            return static_cast<int>(std::count_if(benchmarks.keyBegin(), benchmarks.keyEnd(), fails));
        }
        if (!benchmarks.contains(wanted))
            throw Error("expected one of " + benchmarks.keys().join(", "));
        benchmarks[wanted]();
        stopServers();
        joinThreadsOrExit(0);
    } catch (const std::exception& error) {
        qCritical("%s", error.what());
        return 1;
    }
}
