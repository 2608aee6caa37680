#include "tests/support/browser.h"

#include "models/figures/format.h"

#include <QJsonDocument>
#include <QTest>

namespace qs::test {

Browser::Browser(QSize screen)
    : m_driver(Background::client("browser", {QString::number(screen.width()), QString::number(screen.height())}))
{
}

void Browser::keepPictures(const QString& name)
{
    const QString folder = qEnvironmentVariable("QUEUESCOPE_TEST_PICTURES");
    for (const QString& theme : folder.isEmpty() ? QStringList() : QStringList{"dark", "light"}) {
        ask("theme", theme);
        ask("picture", say("%1/%2-%3.png", folder, name, theme));
    }
}

QJsonValue Browser::ask(const QString& command, const QString& argument)
{
    QProcess& driver = m_driver->process();
    driver.write(QJsonDocument(QJsonArray{command, argument}).toJson(QJsonDocument::Compact) + '\n');
    if (!QTest::qWaitFor([&] { return driver.canReadLine() || driver.state() == QProcess::NotRunning; }, 60'000) ||
        !driver.canReadLine())
        throw Error(say("the browser did not answer %1: %2", command, m_driver->stop().err.right(1500)));
    return QJsonDocument::fromJson(driver.readLine()).array().at(0);
}

} // namespace qs::test
