#include "views/mainwindow.h"

#include "models/presenters/alertjobs.h"
#include "models/presenters/gauges.h"
#include "models/presenters/schedules.h"
#include "models/presenters/servertables.h"
#include "models/presenters/tables.h"
#include "models/presenters/upgradetables.h"
#include "models/presenters/workertable.h"
#include "views/dialogs/actiondialog.h"
#include "views/dialogs/dialogparts.h"
#include "views/dialogs/noticesdialog.h"
#include "views/oncallbar.h"
#include "views/pages/alertspage.h"
#include "views/pages/jobspage.h"
#include "views/pages/overviewpage.h"
#include "views/pages/tablepage.h"
#include "views/pages/welcomepage.h"
#include "views/queuelist.h"
#include "views/quitguard.h"
#include "views/report/exportmenu.h"
#include "views/sourcemenu.h"
#include "views/trayicon.h"
#include "views/verdictbanner.h"

#include <QBoxLayout>
#include <QMenuBar>
#include <QSplitter>
#include <QStackedWidget>
#include <QStatusBar>
#include <QTabWidget>

namespace qs {

static QString describeCost(const WatchCost& cost)
{
    if (!cost.coreShare.isKnown())
        return "cost not known yet";
    const auto percent = [](double share) { return QString::number(share * 100, 'g', 2) + '%'; };
    return say("costs %1 of a server core, of %2 allowed%3%4",
               withQuality(cost.coreShare.quality(), QString::number(cost.coreShare.value() * 100, 'f', 1) + '%'),
               percent(cost.allowedShare), cost.isRaised ? " during an incident" : "",
               cost.isRationed ? "; costly figures are read less often" : "");
}

MainWindow::MainWindow(Fleet& fleet)
    : m_fleet(fleet), m_stack(new QStackedWidget), m_welcome(new WelcomePage), m_queues(new QueueList(fleet)),
      m_verdict(new VerdictBanner), m_pages(new QTabWidget), m_narration(new ElidedLabel(TextStyle::Body)),
      m_status(plainLabel({}, TextStyle::Muted)), m_problems(new ElidedLabel(TextStyle::Problem, 2)),
      m_sources(new SourceMenu(fleet, *m_queues, this)), m_quitGuard(new QuitGuard(this))
{
    setWindowTitle("Queuescope");
    setWindowIcon(applicationIcon());
    resize(1280, 720);
    m_stack->addWidget(m_welcome);
    m_stack->addWidget(buildMonitor());
    setCentralWidget(m_stack);
    statusBar()->setSizeGripEnabled(false);
    statusBar()->setContentsMargins(10, 0, 10, 2);
    statusBar()->addWidget(m_narration, 1);
    m_status->setObjectName("status");
    statusBar()->addPermanentWidget(m_status);
    buildPages();
    buildMenus();

    connect(m_welcome, &WelcomePage::connectRequested, m_sources, &SourceMenu::connectToDatabase);
    connect(m_sources, &SourceMenu::failed, this, &MainWindow::narrate);
    connect(&fleet, &Fleet::problemsChanged, this, &MainWindow::showProblems);
    connect(m_welcome, &WelcomePage::demoRequested, this, &MainWindow::demoRequested);
    connect(m_queues, &QueueList::selectionChanged, this, &MainWindow::refresh);
    connect(m_pages, &QTabWidget::currentChanged, this, &MainWindow::refresh);
    connect(&fleet, &Fleet::updated, this, [this](SourceView* monitor) {
        if (monitor == m_queues->selection().monitor)
            refresh();
    });
    showProblems();
    refresh();
}

QStringList MainWindow::pageNames() const
{
    QStringList names;
    for (int i = 0; i < m_pages->count(); ++i)
        names << m_pages->tabText(i).toLower();
    return names;
}

void MainWindow::showPage(const QString& name)
{
    const int index = static_cast<int>(pageNames().indexOf(name));
    m_pages->setTabVisible(index, true);
    m_pages->setCurrentIndex(index);
}

bool MainWindow::isLoading() const
{
    return static_cast<Page*>(m_pages->currentWidget())->isLoading();
}

void MainWindow::narrate(const QString& text)
{
    m_welcome->setStatus(text);
    m_narration->setFullText(text);
}

void MainWindow::cancelActionsThen(std::function<void()> quit)
{
    m_quitGuard->cancelActionsThen(std::move(quit));
}

QWidget* MainWindow::buildMonitor()
{
    auto* main = new QWidget;
    auto* layout = new QVBoxLayout(main);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(4);
    layout->addWidget(m_verdict);
    layout->addWidget(m_problems);
    m_problems->setObjectName("problems");
    layout->addWidget(m_pages, 1);

    auto* splitter = new QSplitter;
    splitter->setContentsMargins(10, 6, 10, 0);
    splitter->setHandleWidth(10);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(m_queues);
    splitter->addWidget(main);
    splitter->setStretchFactor(1, 1);
    m_queues->setMinimumWidth(220);
    splitter->setSizes({280, 970});
    return splitter;
}

void MainWindow::buildPages()
{
    auto* overview = new OverviewPage;
    auto* alerts = new AlertsPage;
    m_pages->addTab(overview, "Overview");
    m_pages->addTab(alerts, "Alerts");
    m_pages->addTab(m_jobs = new JobsPage, "Jobs");
    m_pages->addTab(new TablePage({{"Workers", workerTable}}), "Workers");
    m_pages->addTab(new TablePage({{"Sessions", sessionTable}, {"Horizon holders", holderTable}},
                                  "Select a session to see its whole query"),
                    "Sessions");
    m_pages->addTab(new TablePage({{"Vacuum", vacuumTable}, {"Horizon", holderTable}}), "Vacuum");
    m_pages->addTab(new TablePage({{"Indexes", indexTable}},
                                  "Select an index to compare it with the one wanted, and to see the fetch's plan"),
                    "Indexes");
    m_pages->addTab(new TablePage({{"Schedules", scheduleTable}}), "Schedules");
    m_pages->addTab(new TablePage({{"Versions", versionTable}, {"Upgrade steps", checklistTable}},
                                  "Select a system to see what is newer"),
                    "Upgrades");
    m_pages->addTab(new TablePage({{"Journal", journalTable}}, "Select an action to see its proof and its SQL"),
                    "Journal");
    m_pages->addTab(new TablePage({{"Checks", checkTable}, {"Limits", gaugeTable}}), "Checks");
    connect(m_verdict, &VerdictBanner::checksWanted, this, [this] { showPage("checks"); });
    for (int i = 0; i < m_pages->count(); ++i)
        connect(static_cast<Page*>(m_pages->widget(i)), &Page::actionChosen, this, &MainWindow::openActionDialog);
    connect(m_verdict->actions(), &ActionBar::chosen, this, &MainWindow::openActionDialog);
    connect(overview->exports(), &ExportMenu::finished, this, &MainWindow::narrate);
    connect(m_jobs, &JobsPage::reported, this, &MainWindow::narrate);
    connect(m_jobs, &JobsPage::selectionWanted, m_queues, &QueueList::pick);
    connect(m_verdict, &VerdictBanner::jobsWanted, this, &MainWindow::showJobs);
    connect(alerts, &AlertsPage::jobsWanted, this, &MainWindow::showJobs);
    connect(alerts, &AlertsPage::chartsWanted, this, [this, overview](const QString& id) {
        m_pages->setCurrentWidget(overview);
        overview->showAlert(id);
    });
    connect(overview, &OverviewPage::alertActivated, this, [this, alerts](const QString& rowKey) {
        m_pages->setCurrentWidget(alerts);
        alerts->selectAlert(rowKey);
    });
}

void MainWindow::buildMenus()
{
    QMenu* file = menuBar()->addMenu("&File");
    file->addActions(findChild<OverviewPage*>()->exports()->actions());
    file->addSeparator();
    file->addAction("Try the &demo", this, &MainWindow::demoRequested);
    file->addSeparator();
    file->addAction("&Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);

    menuBar()->addMenu(m_sources);
    if (m_fleet.notifier())
        buildOnCall();

    QMenu* view = menuBar()->addMenu("&View");
    for (int i = 0; i < m_pages->count(); ++i) {
        m_pageCommands << view->addAction(m_pages->tabText(i),
                                          QKeySequence(i < 10 ? say("Ctrl+%1", (i + 1) % 10) : "Ctrl+L"), this,
                                          [this, i] { showPage(pageNames()[i]); });
    }
    view->addSeparator();
    QAction* dark = view->addAction("&Dark theme", QKeySequence("Ctrl+D"), this, [this](bool on) {
        applyTheme(on ? ThemeKind::Dark : ThemeKind::Light);
        refresh();
        emit themeChosen();
    });
    dark->setObjectName("darkTheme");
    dark->setCheckable(true);
    dark->setChecked(currentThemeKind() == ThemeKind::Dark);
}

void MainWindow::buildOnCall()
{
    m_onCall = new OnCallBar(*m_fleet.notifier());
    statusBar()->addPermanentWidget(m_onCall);
    QMenu* menu = menuBar()->addMenu("&On call");
    m_onCall->addTo(*menu);
    menu->addAction("&Notifications…", this, [this] { openDialog(new NoticesDialog(m_fleet, this)); })
        ->setObjectName("notifications");
    new TrayIcon(m_fleet, this);
}

void MainWindow::showProblems()
{
    m_problems->setFullText(m_fleet.problems().join(' '));
    m_problems->setVisible(!m_problems->fullText().isEmpty());
}

void MainWindow::openActionDialog(const ActionRequest& request)
{
    const SourceView& monitor = *m_queues->selection().monitor;
    if (!monitor.capabilities().runsActions)
        return narrate("Actions cannot be run on this source from here.");
    // Not modal: while a build waits for a session, one may need to go and end that session.
    auto* dialog = new ActionDialog(monitor.source(), m_fleet.config(), request, this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->show();
}

void MainWindow::showJobs(const JobFilter& filter)
{
    m_jobs->showJobs(m_queues->selection().monitor, filter);
    m_pages->setCurrentWidget(m_jobs);
}

void MainWindow::offerPages(const SourceView& monitor)
{
    const QStringList names = pageNames();
    const auto offer = [&](const char* name, bool isOffered) {
        const int index = static_cast<int>(names.indexOf(name));
        m_pages->setTabVisible(index, isOffered);
        m_pageCommands[index]->setEnabled(isOffered);
    };
    const Capabilities can = monitor.capabilities();
    offer("jobs", can.browsesJobs);
    for (const char* name : {"workers", "sessions", "vacuum", "indexes"})
        offer(name, can.showsServerHealth);
    // Without schedules it has no tab, but the menu still opens it.
    const int schedules = static_cast<int>(names.indexOf("schedules"));
    m_pages->setTabVisible(schedules,
                           m_pages->currentIndex() == schedules || !scheduleTable(monitor.latest()).rows.empty());
}

void MainWindow::refresh()
{
    const Selection& selection = m_queues->selection();
    m_stack->setCurrentIndex(selection.monitor ? 1 : 0);
    statusBar()->setVisible(selection.monitor != nullptr);
    if (!selection.monitor)
        return;
    const SourceView& monitor = *selection.monitor;
    setWindowTitle(oneLine(monitor.source().name) + " – Queuescope");
    const Verdict verdict = monitor.verdict();
    m_verdict->setVerdict(verdict);
    m_verdict->setJobs(jobsOfVerdict(verdict, monitor));
    if (m_onCall)
        m_onCall->display(monitor.source());
    m_status->setText(monitor.isLive()
                          ? say("Read-only · %1 · every %2 · read at %3", describeCost(monitor.latest().cost),
                                formatDuration(monitor.interval()), formatClock(monitor.latest().at))
                          : "Not live");
    if (monitor.latest().discovered)
        offerPages(monitor);
    static_cast<OverviewPage*>(m_pages->widget(0))->follow(selection);
    static_cast<Page*>(m_pages->currentWidget())->display(selection);
}

} // namespace qs
