#include "tests/support/windowdriver.h"

#include "tests/support/watch.h"

#include <QAbstractButton>
#include <QClipboard>
#include <QTest>

namespace qs::test {

WindowDriver::WindowDriver(const QString& url, const QString& toml)
    : fleet(configFrom("interval = '300ms'\n" + toml), 5s)
{
    applyTheme(ThemeKind::Light);
    if (!url.isEmpty())
        fleet.add(Source::resolve(url, fleet.config()));
    window.show();
    if (!QTest::qWaitForWindowActive(&window))
        throw Error("the window did not open");
}

void WindowDriver::click(const QString& button) const
{
    auto* widget = find<QAbstractButton>(button);
    if (!widget->isVisible() || !widget->isEnabled())
        throw Error("cannot click " + button);
    QTest::mouseClick(widget, Qt::LeftButton);
}

QString WindowDriver::tableText(const QString& name) const
{
    auto* table = find<TableView>(name);
    const QItemSelection selection = table->selectionModel()->selection();
    table->selectAll();
    table->copyRows();
    table->selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
    return QGuiApplication::clipboard()->text();
}

} // namespace qs::test
