// The menus of the main window.
#include "views/dialogs/dialogparts.h"
#include "views/dialogs/manualwindow.h"
#include "views/dialogs/markdialog.h"
#include "views/dialogs/noticesdialog.h"
#include "views/mainwindow.h"
#include "views/oncallbar.h"
#include "views/pages/chartspage.h"
#include "views/pageswitcher.h"
#include "views/queuelist.h"
#include "views/report/exportmenu.h"
#include "views/sourcemenu.h"
#include "views/theme.h"
#include "views/trayicon.h"
#include "views/wall/wallscreen.h"

#include <QMenuBar>
#include <QScreen>
#include <QStatusBar>

namespace qs {

void MainWindow::buildMenus()
{
    QMenu* file = menuBar()->addMenu("&File");
    file->addActions(m_charts->exports()->actions());
    file->addSeparator();
    file->addAction("Try the &demo", this, &MainWindow::demoRequested);
    file->addSeparator();
    file->addAction("&Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);

    menuBar()->addMenu(m_sources);
    if (m_fleet.notifier())
        buildOnCall();

    QMenu* view = menuBar()->addMenu("&View");
    QAction* palette = view->addAction("&Go to…", QKeySequence("Ctrl+P"), this, &MainWindow::openPalette);
    palette->setObjectName("openPalette");
    view->addSeparator();
    m_pages->addCommandsTo(*view);
    // The palette lists the pages itself.
    for (QAction* action : view->actions())
        action->setProperty("isNavigation", true);
    view->addSeparator();
    view->addAction("&Wall screen", QKeySequence("F11"), this, &MainWindow::openWall)->setObjectName("openWall");
    QAction* dark = view->addAction("&Dark theme", QKeySequence("Ctrl+D"), this, [this](bool on) {
        applyTheme(on ? ThemeKind::Dark : ThemeKind::Light);
        refresh();
        emit themeChosen();
    });
    dark->setObjectName("darkTheme");
    dark->setCheckable(true);
    dark->setChecked(currentThemeKind() == ThemeKind::Dark);

    QMenu* help = menuBar()->addMenu("&Help");
    help->addAction("&Manual", QKeySequence::HelpContents, this,
                    [this] { ManualWindow::openAt(this, "first-look.md"); })
        ->setObjectName("manual");
    help->addAction("What the &alerts mean", this, [this] { ManualWindow::openAt(this, "alerts.md"); });
    help->addAction("&Keys", this, [this] { ManualWindow::openAt(this, "window.md#keys"); });
}

/// On a fleet of its own, since the wall must never hold private text.
void MainWindow::openWall()
{
    auto* fleet = new Fleet(m_fleet.config(), {.isPublic = true});
    QSet<const Source*> added;
    for (const SourceView* monitor : m_fleet.monitors()) {
        if (!added.contains(&monitor->origin()))
            fleet->add(monitor->origin());
        added << &monitor->origin();
    }
    auto* wall = new WallScreen(*fleet);
    fleet->setParent(wall);
    wall->setParent(this, Qt::Window);
    wall->setAttribute(Qt::WA_DeleteOnClose);
    wall->setGeometry(screen()->geometry());
    wall->showFullScreen();
}

void MainWindow::buildOnCall()
{
    m_onCall = new OnCallBar(m_fleet);
    statusBar()->addPermanentWidget(m_onCall);
    QMenu* menu = menuBar()->addMenu("&On call");
    m_onCall->addTo(*menu);
    menu->addAction("Add a &marker…", QKeySequence("Ctrl+M"), this, [this] {
        if (SourceView* monitor = m_queues->selection().monitor)
            askForMark(m_fleet, *monitor, {}, this);
    });
    menu->addAction("&Notifications…", this, [this] { openDialog(new NoticesDialog(m_fleet, this)); })
        ->setObjectName("notifications");
    new TrayIcon(m_fleet, this);
}

} // namespace qs
