#include "tests/support/windowdriver.h"

#include "models/alerts/registry.h"
#include "tests/support/watch.h"

#include <QAbstractButton>
#include <QAction>
#include <QClipboard>
#include <QFileInfo>
#include <QLineEdit>
#include <QTest>

namespace qs::test {

static Fleet& goOnCall(Fleet& fleet)
{
    fleet.keepHistory();
    fleet.sendNotices(true);
    for (const SavedSource& saved : fleet.config().sources) {
        if (saved.isWatched)
            fleet.add(Source::from(saved));
    }
    return fleet;
}

WindowDriver::WindowDriver(const QFileInfo& configFile)
    : fleet(loadConfig(configFile.filePath(), defaultRuleBook()), {.isAwaited = true, .fixedAge = 5s}),
      window(goOnCall(fleet))
{
    open();
}

WindowDriver::WindowDriver(const QString& url, const QString& toml)
    : fleet(configFrom("interval = '300ms'\n" + toml), {.isAwaited = true, .fixedAge = 5s}), window(fleet)
{
    if (!url.isEmpty())
        fleet.add(Source::resolve(url, fleet.config()));
    open();
}

void WindowDriver::choose(const QString& action) const
{
    if (!find<QAction>(action)->isEnabled())
        throw Error("cannot choose " + action);
    find<QAction>(action)->trigger();
}

void WindowDriver::type(const QString& field, const QString& text) const
{
    find<QLineEdit>(field)->setText(text);
}

void WindowDriver::open()
{
    applyTheme(ThemeKind::Light);
    window.showPage("charts");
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
