// The pages of the main window, and the ways from one to another.
#include "models/files/files.h"
#include "models/presenters/gauges.h"
#include "models/presenters/schedules.h"
#include "models/presenters/servertables.h"
#include "models/presenters/tables.h"
#include "models/presenters/upgradetables.h"
#include "models/presenters/workertable.h"
#include "views/dialogs/markdialog.h"
#include "views/mainwindow.h"
#include "views/pages/alertspage.h"
#include "views/pages/capacitypage.h"
#include "views/pages/chartspage.h"
#include "views/pages/jobspage.h"
#include "views/pages/kindspage.h"
#include "views/pages/overviewpage.h"
#include "views/pages/queuespage.h"
#include "views/pages/tablepage.h"
#include "views/pageswitcher.h"
#include "views/queuelist.h"
#include "views/report/exportmenu.h"

namespace qs {

static QString withoutOwnConnection(const SourceView& monitor)
{
    if (monitor.capabilities().browsesJobs)
        return {};
    return say("%1 is watched by a serve, which never sends jobs or their payloads.\nTo find and change jobs, add your "
               "own connection to this database in the Sources menu, under the name %1.",
               oneLine(monitor.source().name));
}

/// What a serve's source can do is known only once it has answered.
static QString unlessItHas(bool has, const SourceView& monitor, const char* what)
{
    if (has || !monitor.latest().discovered)
        return {};
    return say("%1 is on %2, where Queuescope reads no %3.", oneLine(monitor.source().name),
               monitor.latest().server.valueOr({}).product, what);
}

static QString withoutStatistics(const SourceView& monitor)
{
    return unlessItHas(monitor.capabilities().showsServerHealth, monitor,
                       "statistics of connections, vacuum or indexes. They are PostgreSQL's");
}

static QString withoutSessions(const SourceView& monitor)
{
    return unlessItHas(monitor.capabilities().showsSessions, monitor, "sessions");
}

void MainWindow::buildPages()
{
    using enum WindowPlace;
    const auto tables = [](const std::vector<TablePage::Section>& sections, const QString& hint = {}) {
        return new TablePage(sections, hint);
    };
    auto* capacity = new CapacityPage;
    connect(capacity, &CapacityPage::selectionWanted, m_queues, &QueueList::pick);
    connect(capacity, &CapacityPage::pageWanted, this, &MainWindow::showPage);
    connect(capacity, &CapacityPage::jobsWanted, this, &MainWindow::showJobs);
    const PageSwitcher::Entry pages[]{
        {Overview, "Overview", m_overview = new OverviewPage(m_fleet)},
        {Queues, "All queues", m_allQueues = new QueuesPage(m_fleet), nullptr, "queues"},
        {Queues, "Charts", m_charts = new ChartsPage},
        {Queues, "Capacity", capacity},
        {Queues, "Kinds", new KindsPage},
        {Queues, "Workers", tables({{"Workers", workerTable}}), withoutStatistics},
        {Queues, "Schedules", tables({{"Schedules", scheduleTable}})},
        {Jobs, "Jobs", m_jobs = new JobsPage, withoutOwnConnection},
        {Incidents, "Incidents", m_alerts = new AlertsPage, nullptr, "alerts"},
        {Database, "Sessions",
         tables({{"Sessions", sessionTable}, {"Horizon holders", holderTable}},
                "Select a session to see its whole query"),
         withoutSessions},
        {Database, "Vacuum", tables({{"Vacuum", vacuumTable}, {"Horizon", holderTable}}), withoutStatistics},
        {Database, "Indexes",
         tables({{"Indexes", indexTable}},
                "Select an index to compare it with the one wanted, and to see the fetch's plan"),
         withoutStatistics},
        {Database, "Limits", tables({{"Limits", gaugeTable}})},
        {Database, "Upgrades",
         tables({{"Versions", versionTable}, {"Upgrade steps", checklistTable}},
                "Select a system to see what is newer")},
        {Database, "Checks", tables({{"Checks", checkTable}})},
        {Database, "Journal", tables({{"Journal", journalTable}}, "Select an action to see its proof and its SQL")},
    };
    for (const PageSwitcher::Entry& entry : pages) {
        m_pages->add(entry);
        connect(entry.page, &Page::actionChosen, this, &MainWindow::openActionDialog);
    }
    connectPages();
}

void MainWindow::connectPages()
{
    connect(m_overview, &OverviewPage::selectionWanted, m_queues, &QueueList::pick);
    connect(m_overview, &OverviewPage::pageWanted, this, &MainWindow::showPage);
    connect(m_overview, &OverviewPage::jobsWanted, this, &MainWindow::showJobs);
    connect(m_overview, &OverviewPage::incidentWanted, this, &MainWindow::showIncident);

    connect(m_allQueues, &QueuesPage::shownSourcesChanged, this, &MainWindow::showVerdict);
    connect(m_allQueues, &QueuesPage::selectionWanted, m_queues, &QueueList::pick);
    connect(m_allQueues, &QueuesPage::pageWanted, this, &MainWindow::showPage);
    connect(m_allQueues, &QueuesPage::jobsWanted, this, &MainWindow::showJobs);

    connect(m_charts->exports(), &ExportMenu::finished, this, &MainWindow::narrate);
    connect(m_charts, &ChartsPage::alertActivated, this, &MainWindow::showIncident);

    connect(m_jobs, &JobsPage::reported, this, &MainWindow::narrate);
    connect(m_jobs, &JobsPage::selectionWanted, m_queues, &QueueList::pick);

    connect(m_alerts, &AlertsPage::noteWanted, this,
            [this](const QString& id) { askForMark(m_fleet, *m_queues->selection().monitor, id, this); });
    m_alerts->acknowledgeThrough(m_fleet);
    connect(m_alerts, &AlertsPage::reported, this, &MainWindow::narrate);
    connect(m_alerts, &AlertsPage::jobsWanted, this, &MainWindow::showJobs);
    connect(m_alerts, &AlertsPage::chartsWanted, this, [this](const QString& id) {
        showPage("charts");
        m_charts->showAlert(id);
    });
}

void MainWindow::showIncident(const QString& alertId)
{
    showPage("incidents");
    m_alerts->showIncident(alertId);
}

void MainWindow::showJobs(const JobFilter& filter)
{
    if (SourceView* monitor = m_queues->selection().monitor; monitor->capabilities().browsesJobs)
        m_jobs->showJobs(monitor, filter);
    showPage("jobs");
}

void MainWindow::openIncident(const IncidentLink& link)
{
    auto* waiting = new QObject(this);
    connect(&m_fleet, &Fleet::updated, waiting, [this, link, waiting](SourceView* monitor) {
        if (!monitor || digestOf(monitor->location()) != link.source)
            return;
        m_fleet.disconnect(waiting);
        m_queues->pick({monitor});
        showPage("incidents");
        for (const Alert* alert : monitor->allAlerts()) {
            if (digestOf(alert->id()) == link.alert)
                return showIncident(alert->id());
        }
    });
}

void MainWindow::setChartSpan(Seconds span)
{
    m_charts->setSpan(span);
}

} // namespace qs
