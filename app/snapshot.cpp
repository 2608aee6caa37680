#include "app/commands.h"
#include "views/mainwindow.h"
#include "views/wall/wallscreen.h"

#include <QBuffer>
#include <QCoreApplication>
#include <QDeadlineTimer>

namespace qs {

static std::unique_ptr<QWidget> screenFor(const Options& options, Fleet& fleet)
{
    if (options.wall)
        return std::make_unique<WallScreen>(fleet);
    auto window = std::make_unique<MainWindow>(fleet);
    if (!window->pageNames().contains(options.page))
        throw Error("--page takes one of " + window->pageNames().join(", "));
    window->showPage(options.page);
    return window;
}

int runSnapshot(const Options& options)
{
    Output output(options, "FILE.png");
    applyTheme(options.theme.value_or(options.wall ? ThemeKind::Dark : ThemeKind::Light));
    const auto fleet = startTimedWatch(options);
    const auto screen = screenFor(options, *fleet);
    screen->setFixedSize((QSizeF(options.size) / screen->devicePixelRatio()).toSize());
    // The wall reads the fleet when it is first shown, and then once a second.
    screen->setVisible(!options.wall);
    finishTimedWatch(*fleet, options.watchFor);
    screen->show();
    QCoreApplication::processEvents();
    const auto* window = qobject_cast<MainWindow*>(screen.get());
    for (const QDeadlineTimer patience(5s); window && window->isLoading() && !patience.hasExpired();)
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    QCoreApplication::processEvents();

    QBuffer png;
    screen->grab().save(&png, "PNG");
    output.write(png.data());
    return complainOfUnseen(*fleet) ? exitCouldNotSee : 0;
}

} // namespace qs
