#include "views/mainwindow.h"

#include "models/presenters/alertjobs.h"
#include "models/presenters/fleetverdict.h"
#include "models/presenters/watchstatus.h"
#include "views/dialogs/actiondialog.h"
#include "views/guidebar.h"
#include "views/oncallbar.h"
#include "views/pages/chartspage.h"
#include "views/pages/overviewpage.h"
#include "views/pages/queuespage.h"
#include "views/pages/welcomepage.h"
#include "views/pageswitcher.h"
#include "views/queuelist.h"
#include "views/quitguard.h"
#include "views/sourcemenu.h"
#include "views/sourcepicker.h"
#include "views/verdictbanner.h"

#include <QBoxLayout>
#include <QPushButton>
#include <QSplitter>
#include <QStackedWidget>
#include <QStatusBar>

namespace qs {

MainWindow::MainWindow(Fleet& fleet)
    : m_fleet(fleet), m_stack(new QStackedWidget), m_welcome(new WelcomePage), m_queues(new QueueList(fleet)),
      m_verdict(new VerdictBanner), m_guide(new GuideBar), m_pages(new PageSwitcher),
      m_sourcePicker(new SourcePicker(fleet)), m_narration(new ElidedLabel(TextStyle::Body)),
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
    m_narration->setObjectName("narration");
    statusBar()->addWidget(m_narration, 1);
    m_status->setObjectName("status");
    statusBar()->addPermanentWidget(m_status);
    buildPages();
    connectBanner();
    buildMenus();

    connect(m_welcome, &WelcomePage::connectRequested, m_sources, &SourceMenu::connectToDatabase);
    connect(m_sources, &SourceMenu::failed, this, &MainWindow::narrate);
    connect(&fleet, &Fleet::failed, this, &MainWindow::narrate);
    connect(&fleet, &Fleet::problemsChanged, this, &MainWindow::showProblems);
    connect(m_welcome, &WelcomePage::demoRequested, this, &MainWindow::demoRequested);
    connect(m_queues, &QueueList::selectionChanged, this, &MainWindow::refresh);
    connect(m_pages, &PageSwitcher::pageChanged, this, &MainWindow::refresh);
    connect(m_sourcePicker, &SourcePicker::picked, this,
            [this](SourceView* monitor) { m_queues->pick(QueueListModel::leadOf(*monitor)); });
    connect(&fleet, &Fleet::updated, this, [this](SourceView* monitor) {
        if (monitor == m_queues->selection().monitor)
            refresh();
        else if (!m_verdictDelay.isActive())
            m_verdictDelay.start(250ms);
    });
    m_verdictDelay.setSingleShot(true);
    connect(&m_verdictDelay, &QTimer::timeout, this, [this] { isAboutAllSources() ? refresh() : showVerdict(); });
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

QString MainWindow::currentPage() const
{
    return m_pages->current().name;
}

bool MainWindow::isLoading() const
{
    return m_pages->current().page->isLoading();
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
    auto* top = new QHBoxLayout;
    top->addWidget(m_pages);
    top->addStretch();
    top->addWidget(m_sourcePicker);
    auto* search = new QPushButton("Go to a queue, job or command…   Ctrl+P");
    search->setObjectName("goTo");
    connect(search, &QPushButton::clicked, this, &MainWindow::openPalette);
    top->addWidget(search);
    layout->addLayout(top);
    for (QWidget* part : std::initializer_list<QWidget*>{m_guide, m_verdict, m_problems, m_pages->pageTabs()})
        layout->addWidget(part);
    layout->addWidget(splitter, 1);
    return monitor;
}

void MainWindow::connectBanner()
{
    connect(m_verdict, &VerdictBanner::checksWanted, this, [this] {
        if (selectVerdictSource())
            showPage("checks");
    });
    connect(m_verdict, &VerdictBanner::incidentWanted, this, [this] {
        if (!m_verdictSource)
            return;
        m_queues->pick(QueueListModel::leadOf(*m_verdictSource));
        showIncident(m_verdictSource->verdict().alertId);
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
    auto* dialog = new ActionDialog(monitor.source(), m_fleet.config(), withinItsIncident(request, monitor), this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->show();
}

bool MainWindow::isAboutAllSources() const
{
    const Page* front = m_pages->current().page;
    return front == m_overview || (front == m_allQueues && m_allQueues->showsAllSources());
}

void MainWindow::showVerdict()
{
    const Selection& selection = m_queues->selection();
    if (!selection.monitor || m_fleet.monitors().empty())
        return;
    const PageSwitcher::Entry& front = m_pages->current();
    const FleetVerdict all(m_fleet, isAboutAllSources() ? nullptr : selection.monitor.data());
    const Verdict verdict = all.lead(front.page == m_overview);
    m_verdictSource = all.sources.front().monitor;
    m_verdict->setJobs(jobsOfVerdict(verdict, *m_verdictSource));
    const bool showsItsCharts = front.page == m_charts && m_verdictSource == selection.monitor &&
                                (!selection.queue || selection.queue == verdict.queue);
    m_verdict->offerCharts(verdict.queue && verdict.alertId.isEmpty() && !showsItsCharts);
    m_verdict->setVerdict(verdict);
    // The incident's own page says the same, and more.
    m_verdict->setVisible(front.place != WindowPlace::Incidents || m_verdictSource != selection.monitor ||
                          verdict.alertId.isEmpty());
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
    const QString of = m_fleet.monitors().size() > 1 ? oneLine(monitor.source().name).left(40) + ": " : QString();
    m_status->setText(of + watchStatus(monitor));
    const PageSwitcher::Entry& front = m_pages->current();
    const bool hasSidebar = front.place != WindowPlace::Database && front.page->usesSidebar();
    const bool picksSource = !hasSidebar && m_fleet.monitors().size() > 1 && front.place != WindowPlace::Overview &&
                             front.page != m_allQueues;
    m_queues->setVisible(hasSidebar);
    m_sourcePicker->setVisible(picksSource);
    if (picksSource)
        m_sourcePicker->display(&monitor);
    m_charts->follow(selection);
    m_pages->display(selection);
}

} // namespace qs
