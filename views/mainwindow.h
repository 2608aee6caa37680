#pragma once

#include "models/monitor/fleet.h"

#include <QMainWindow>

class QStackedWidget;
class QTabWidget;

class QLabel;

namespace qs {

class ElidedLabel;
class JobsPage;
class OnCallBar;
class QueueList;
class QuitGuard;
class SourceMenu;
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
    /// Whether the page in front still waits for a read of its own.
    bool isLoading() const;
    /// Tells what the demo is doing.
    void narrate(const QString& text);
    /// For a quit with nobody to ask: the call is made once the running actions have cleaned up.
    void cancelActionsThen(std::function<void()> quit);

signals:
    void demoRequested();
    void themeChosen();

private:
    QWidget* buildMonitor();
    void buildPages();
    void buildMenus();
    void buildOnCall();
    void showProblems();
    void openActionDialog(const ActionRequest& request);
    void showJobs(const JobFilter& filter);
    void offerPages(const SourceView& monitor);
    void refresh();

    Fleet& m_fleet;
    QStackedWidget* m_stack;
    WelcomePage* m_welcome;
    QueueList* m_queues;
    VerdictBanner* m_verdict;
    QTabWidget* m_pages;
    JobsPage* m_jobs = nullptr;
    /// The View menu's command for each page.
    QList<QAction*> m_pageCommands;
    ElidedLabel* m_narration;
    QLabel* m_status;
    ElidedLabel* m_problems;
    SourceMenu* m_sources;
    QuitGuard* m_quitGuard;
    /// Null unless the fleet sends notices.
    OnCallBar* m_onCall = nullptr;
};

} // namespace qs
