#pragma once

#include "models/monitor/fleet.h"
#include "models/notices/routing.h"

#include <QMainWindow>
#include <QPointer>
#include <QTimer>

class QStackedWidget;
class QLabel;

namespace qs {

class AlertsPage;
class ChartsPage;
class ElidedLabel;
class GuideBar;
class PageSwitcher;
class JobsPage;
class OnCallBar;
class OverviewPage;
class QueueList;
class QueuesPage;
class QuitGuard;
class SourceMenu;
class SourcePicker;
class VerdictBanner;
class WelcomePage;

class MainWindow : public QMainWindow
{
    Q_OBJECT
public:
    explicit MainWindow(Fleet& fleet);

    /// In lower case, as the command line takes them.
    QStringList pageNames() const;
    void showPage(const QString& name);
    QString currentPage() const;
    /// Whether the page in front still waits for a read of its own.
    bool isLoading() const;
    /// Says something in the status bar, or on the welcome page.
    void narrate(const QString& text);
    GuideBar* guide() const { return m_guide; }
    /// Goes to it once its source has answered.
    void openIncident(const IncidentLink& link);
    void setChartSpan(Seconds span);
    /// For a quit with nobody to ask: the call is made once the running actions have cleaned up.
    void cancelActionsThen(std::function<void()> quit);

signals:
    void demoRequested();
    void themeChosen();

private:
    QWidget* buildMonitor();
    void buildPages();
    void connectPages();
    void connectBanner();
    void buildMenus();
    void buildOnCall();
    void showProblems();
    void openActionDialog(const ActionRequest& request);
    void showJobs(const JobFilter& filter);
    /// Of the selected source.
    void showIncident(const QString& alertId);
    void openWall();
    void openPalette();
    bool isAboutAllSources() const;
    void showVerdict();
    /// Returns false if that source has just been removed.
    bool selectVerdictSource();
    void refresh();

    Fleet& m_fleet;
    QStackedWidget* m_stack;
    WelcomePage* m_welcome;
    QueueList* m_queues;
    VerdictBanner* m_verdict;
    GuideBar* m_guide;
    PageSwitcher* m_pages;
    SourcePicker* m_sourcePicker;
    OverviewPage* m_overview = nullptr;
    AlertsPage* m_alerts = nullptr;
    QueuesPage* m_allQueues = nullptr;
    ChartsPage* m_charts = nullptr;
    JobsPage* m_jobs = nullptr;
    ElidedLabel* m_narration;
    QLabel* m_status;
    ElidedLabel* m_problems;
    SourceMenu* m_sources;
    QuitGuard* m_quitGuard;
    /// Null unless the fleet sends notices.
    OnCallBar* m_onCall = nullptr;
    /// The one that the banner is about, which need not be the selected one.
    QPointer<SourceView> m_verdictSource;
    /// Gathers the polls of the other sources.
    QTimer m_verdictDelay;
};

} // namespace qs
