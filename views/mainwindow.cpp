#include "views/mainwindow.h"

#include "models/files/files.h"
#include "models/presenters/alertjobs.h"
#include "models/presenters/fleetverdict.h"
#include "models/presenters/gauges.h"
#include "models/presenters/schedules.h"
#include "models/presenters/servertables.h"
#include "models/presenters/tables.h"
#include "models/presenters/upgradetables.h"
#include "models/presenters/workertable.h"
#include "views/dialogs/actiondialog.h"
#include "views/dialogs/dialogparts.h"
#include "views/dialogs/manualwindow.h"
#include "views/dialogs/markdialog.h"
#include "views/dialogs/noticesdialog.h"
#include "views/guidebar.h"
#include "views/oncallbar.h"
#include "views/pages/alertspage.h"
#include "views/pages/chartspage.h"
#include "views/pages/jobspage.h"
#include "views/pages/kindspage.h"
#include "views/pages/queuespage.h"
#include "views/pages/tablepage.h"
#include "views/pages/welcomepage.h"
#include "views/pageswitcher.h"
#include "views/queuelist.h"
#include "views/quitguard.h"
#include "views/report/exportmenu.h"
#include "views/sourcemenu.h"
#include "views/trayicon.h"
#include "views/verdictbanner.h"
#include "views/wall/wallscreen.h"

#include <QBoxLayout>
#include <QMenuBar>
#include <QSplitter>
#include <QStackedWidget>
#include <QStatusBar>

namespace qs {

static QString describeCost(const WatchCost& cost)
{
    if (!cost.coreShare.isKnown())
        return "The cost of watching is not known yet";
    return say("Watching takes %1 of a server core (limit %2%)%3",
               withQuality(cost.coreShare.quality(), QString::number(cost.coreShare.value() * 100, 'f', 1) + '%'),
               QString::number(cost.allowedShare * 100, 'g', 3),
               cost.isRationed ? "; some figures are read less often" : "");
}

MainWindow::MainWindow(Fleet& fleet)
    : m_fleet(fleet), m_stack(new QStackedWidget), m_welcome(new WelcomePage), m_queues(new QueueList(fleet)),
      m_verdict(new VerdictBanner), m_guide(new GuideBar), m_pages(new PageSwitcher),
      m_narration(new ElidedLabel(TextStyle::Body)), m_status(plainLabel({}, TextStyle::Muted)),
      m_problems(new ElidedLabel(TextStyle::Problem, 2)), m_sources(new SourceMenu(fleet, *m_queues, this)),
      m_quitGuard(new QuitGuard(this))
{
    setWindowTitle("Queuescope");
    setWindowIcon(applicationIcon());
    resize(1280, 720);
    m_stack->addWidget(m_welcome);
    m_stack->addWidget(buildMonitor());
    setCentralWidget(m_stack);
    statusBar()->setSizeGripEnabled(false);
    statusBar()->setContentsMargins(10, 0, 10, 2);
    m_narration->setObjectName("narration");
    statusBar()->addWidget(m_narration, 1);
    m_status->setObjectName("status");
    statusBar()->addPermanentWidget(m_status);
    buildPages();
    buildMenus();

    connect(m_welcome, &WelcomePage::connectRequested, m_sources, &SourceMenu::connectToDatabase);
    connect(m_sources, &SourceMenu::failed, this, &MainWindow::narrate);
    connect(&fleet, &Fleet::failed, this, &MainWindow::narrate);
    connect(&fleet, &Fleet::problemsChanged, this, &MainWindow::showProblems);
    connect(m_welcome, &WelcomePage::demoRequested, this, &MainWindow::demoRequested);
    connect(m_queues, &QueueList::selectionChanged, this, &MainWindow::refresh);
    connect(m_pages, &QTabBar::currentChanged, this, &MainWindow::refresh);
    connect(&fleet, &Fleet::updated, this, [this](SourceView* monitor) {
        if (monitor == m_queues->selection().monitor)
            refresh();
        else if (!m_verdictDelay.isActive())
            m_verdictDelay.start(250ms);
    });
    m_verdictDelay.setSingleShot(true);
    connect(&m_verdictDelay, &QTimer::timeout, this, &MainWindow::showVerdict);
    showProblems();
    refresh();
}

QStringList MainWindow::pageNames() const
{
    return m_pages->names();
}

void MainWindow::showPage(const QString& name)
{
    m_pages->showPage(name);
}

bool MainWindow::isLoading() const
{
    return m_pages->current()->isLoading();
}

void MainWindow::openIncident(const IncidentLink& link)
{
    auto* waiting = new QObject(this);
    connect(&m_fleet, &Fleet::updated, waiting, [this, link, waiting](SourceView* monitor) {
        if (!monitor || digestOf(monitor->location()) != link.source)
            return;
        m_fleet.disconnect(waiting);
        m_queues->pick({monitor});
        showPage("charts");
        for (const Alert* alert : monitor->allAlerts()) {
            if (digestOf(alert->id()) == link.alert)
                return m_charts->showAlert(alert->id());
        }
    });
}

void MainWindow::setChartSpan(Seconds span)
{
    m_charts->setSpan(span);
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
    auto* splitter = new QSplitter;
    splitter->setHandleWidth(10);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(m_queues);
    splitter->addWidget(m_pages->stack());
    splitter->setStretchFactor(1, 1);
    m_queues->setMinimumWidth(220);
    splitter->setSizes({250, 1000});
    m_problems->setObjectName("problems");

    auto* monitor = new QWidget;
    auto* layout = new QVBoxLayout(monitor);
    layout->setContentsMargins(10, 4, 10, 0);
    layout->setSpacing(4);
    for (QWidget* part : std::initializer_list<QWidget*>{m_guide, m_verdict, m_problems, m_pages})
        layout->addWidget(part);
    layout->addWidget(splitter, 1);
    return monitor;
}

void MainWindow::buildPages()
{
    auto* queues = m_allQueues = new QueuesPage(m_fleet);
    auto* alerts = new AlertsPage;
    const std::pair<const char*, Page*> pages[]{
        {"Queues", queues},
        {"Charts", m_charts = new ChartsPage},
        {"Alerts", alerts},
        {"Jobs", m_jobs = new JobsPage},
        {"Kinds", new KindsPage},
        {"Workers", new TablePage({{"Workers", workerTable}})},
        {"Sessions", new TablePage({{"Sessions", sessionTable}, {"Horizon holders", holderTable}},
                                   "Select a session to see its whole query")},
        {"Vacuum", new TablePage({{"Vacuum", vacuumTable}, {"Horizon", holderTable}})},
        {"Indexes", new TablePage({{"Indexes", indexTable}},
                                  "Select an index to compare it with the one wanted, and to see the fetch's plan")},
        {"Schedules", new TablePage({{"Schedules", scheduleTable}})},
        {"Upgrades", new TablePage({{"Versions", versionTable}, {"Upgrade steps", checklistTable}},
                                   "Select a system to see what is newer")},
        {"Journal", new TablePage({{"Journal", journalTable}}, "Select an action to see its proof and its SQL")},
        {"Checks", new TablePage({{"Checks", checkTable}, {"Limits", gaugeTable}})}};
    for (const auto& [title, page] : pages) {
        m_pages->add(title, page);
        connect(page, &Page::actionChosen, this, &MainWindow::openActionDialog);
    }
    connectBanner();
    connect(queues, &QueuesPage::shownSourcesChanged, this, &MainWindow::showVerdict);
    connect(queues, &QueuesPage::selectionWanted, m_queues, &QueueList::pick);
    connect(queues, &QueuesPage::pageWanted, this, &MainWindow::showPage);
    connect(queues, &QueuesPage::jobsWanted, this, &MainWindow::showJobs);
    connect(m_charts->exports(), &ExportMenu::finished, this, &MainWindow::narrate);
    connect(m_charts, &ChartsPage::alertActivated, this, [this, alerts](const QString& rowKey) {
        showPage("alerts");
        alerts->selectAlert(rowKey);
    });
    connect(m_jobs, &JobsPage::reported, this, &MainWindow::narrate);
    connect(m_jobs, &JobsPage::selectionWanted, m_queues, &QueueList::pick);
    connect(alerts, &AlertsPage::noteWanted, this,
            [this](const QString& id) { askForMark(m_fleet, *m_queues->selection().monitor, id, this); });
    connect(alerts, &AlertsPage::jobsWanted, this, &MainWindow::showJobs);
    connect(alerts, &AlertsPage::chartsWanted, this, [this](const QString& id) {
        showPage("charts");
        m_charts->showAlert(id);
    });
}

void MainWindow::connectBanner()
{
    connect(m_verdict, &VerdictBanner::checksWanted, this, [this] {
        if (selectVerdictSource())
            showPage("checks");
    });
    connect(m_verdict, &VerdictBanner::chartsWanted, this, [this] {
        if (!m_verdictSource)
            return;
        m_queues->pick(QueueListModel::leadOf(*m_verdictSource));
        showPage("charts");
    });
    connect(m_verdict, &VerdictBanner::jobsWanted, this, [this](const JobFilter& filter) {
        if (selectVerdictSource())
            showJobs(filter);
    });
    connect(m_verdict->actions(), &ActionBar::chosen, this, [this](const ActionRequest& request) {
        if (selectVerdictSource())
            openActionDialog(request);
    });
}

bool MainWindow::selectVerdictSource()
{
    SourceView* monitor = m_verdictSource;
    if (monitor && monitor != m_queues->selection().monitor)
        m_queues->pick(QueueListModel::leadOf(*monitor));
    return monitor != nullptr;
}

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
    m_pages->addCommandsTo(*view);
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
    help->addAction("&Manual", QKeySequence::HelpContents, this, [this] { ManualWindow::openAt(this, "window.md"); })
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

void MainWindow::showProblems()
{
    m_problems->setFullText(m_fleet.problems().join(' '));
    m_problems->setVisible(!m_problems->fullText().isEmpty());
}

void MainWindow::openActionDialog(const ActionRequest& request)
{
    const SourceView& monitor = *m_queues->selection().monitor;
    if (!monitor.capabilities().runsActions)
        return narrate("To run actions, save your own connection to this database under the same name.");
    // Not modal: while a build waits for a session, one may need to go and end that session.
    auto* dialog = new ActionDialog(monitor.source(), m_fleet.config(), request, this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->show();
}

void MainWindow::showJobs(const JobFilter& filter)
{
    m_jobs->showJobs(m_queues->selection().monitor, filter);
    showPage("jobs");
}

void MainWindow::showStatus(const SourceView& monitor)
{
    const QString access = monitor.source().readOnly ? "Actions are off · " : "";
    const QString route =
        monitor.origin().serve() ? say("From serve at %1 · ", monitor.origin().serve()->displayName()) : "";
    m_status->setText(monitor.isLive() ? say("%1%2 · read at %3", route + access, describeCost(monitor.latest().cost),
                                             formatClock(monitor.latest().at))
                                       : "Not live");
}

void MainWindow::showVerdict()
{
    const Selection& selection = m_queues->selection();
    if (!selection.monitor || m_fleet.monitors().empty())
        return;
    const bool isAboutAll = m_pages->current() == m_allQueues && m_allQueues->showsAllSources();
    const FleetVerdict all(m_fleet, isAboutAll ? nullptr : selection.monitor.data());
    const Verdict verdict = all.lead();
    m_verdictSource = all.sources.front().monitor;
    m_verdict->setJobs(jobsOfVerdict(verdict, *m_verdictSource));
    const bool showsItsCharts = m_pages->current() == m_charts && m_verdictSource == selection.monitor &&
                                (!selection.queue || selection.queue == verdict.queue);
    m_verdict->offerCharts(verdict.queue && !showsItsCharts);
    m_verdict->setVerdict(verdict);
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
    showVerdict();
    if (m_onCall) {
        const Verdict verdict = monitor.verdict();
        m_onCall->display({selection.monitor, selection.queue ? selection.queue : verdict.queue},
                          verdict.alertId.section('/', 0, 0));
    }
    showStatus(monitor);
    if (monitor.latest().discovered)
        m_pages->offerFor(monitor);
    m_queues->setVisible(m_pages->current()->usesSidebar());
    m_charts->follow(selection);
    m_pages->current()->display(selection);
}

} // namespace qs
