#include "tests/support/suite.h"

namespace qs::test {

QMap<QString, std::function<std::unique_ptr<QObject>()>>& suites()
{
    static QMap<QString, std::function<std::unique_ptr<QObject>()>> all;
    return all;
}

void isolateFromUser(const QString& home)
{
    for (const QString& name : QProcessEnvironment::systemEnvironment().keys()) {
        if (name.startsWith("PG"))
            qunsetenv(qUtf8Printable(name));
    }
    for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR"})
        qputenv(name, home.toUtf8());
    qputenv("PGPASSFILE", (home + "/pgpass").toUtf8());
    qputenv("DBUS_SESSION_BUS_ADDRESS", ("unix:path=" + home + "/bus").toUtf8());
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("LC_ALL", "C.UTF-8");
}

void addServerVersionRows()
{
    QTest::addColumn<int>("major");
    for (const int major : installedServers().keys())
        QTest::addRow("pg%d", major) << major;
}

void addNamedRows(const QStringList& names)
{
    QTest::addColumn<QString>("name");
    for (const QString& name : names)
        QTest::newRow(qUtf8Printable(name)) << name;
}

} // namespace qs::test
