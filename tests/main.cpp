#include "tests/support/suite.h"

#include <QApplication>

/// Usage: queuescope_tests SUITE [Qt Test arguments]
int main(int argc, char** argv)
{
    const QTemporaryDir home;
    qs::test::isolateFromUser(home.path());
    const GuardedApplication<QApplication> application(argc, argv);

    QStringList arguments = QApplication::arguments();
    const auto create = qs::test::suites().value(arguments.size() > 1 ? arguments.takeAt(1).toLower() + "test" : "");
    if (!create) {
        qWarning() << "name one of these, without the ending:" << qs::test::suites().keys();
        return 2;
    }
    const int failures = QTest::qExec(create().get(), arguments);
    qs::test::stopServers();
    joinThreadsOrExit(failures);
    return failures;
}
