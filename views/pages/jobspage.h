#pragma once

#include "models/monitor/requests.h"
#include "views/pages/page.h"

class QSplitter;

namespace qs {

class JobActionBar;
class JobButtons;
class JobDetailPane;
class JobExportMenu;
class JobGroups;
class JobSearchBox;
class JobStatusBar;
class KnownFailuresButton;
class TableView;

/// Finds jobs, shows one in full, and offers the operations on them. It reads when asked, not at each poll.
class JobsPage : public Page
{
    Q_OBJECT
public:
    JobsPage();

    void display(const Selection& selection) override;
    bool isLoading() const override;
    void showJobs(SourceView* source, const JobFilter& filter);

signals:
    /// The user is working on this queue or source, so the sidebar should show it and stay on it.
    void selectionWanted(const qs::Selection& selection);
    void reported(const QString& text);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void connectControls();
    void setSource(SourceView* source);
    void connectOperations();
    /// Takes the next reading of the typed words, since the last found nothing. Returns whether a search has begun.
    bool tryNextReading();
    void searchAsAsked(const JobFilter& filter, Seconds timeLimit);
    void search(const JobFilter& filter, Seconds timeLimit);
    void takeMatches(const JobMatches& matches, const QString& error);
    void showMatches();
    void showSelectedJobs();

    Selection m_selection;
    JobSearch m_search;
    JobMatches m_matches;
    Instant m_readAt;
    bool m_hasSearched = false;
    /// The source's actions that had ended when the search began.
    qint64 m_endedActions = 0;
    /// The other ways to read the words that were typed, and the one to show if none finds a job.
    std::vector<JobFilter> m_readings;
    std::optional<JobFilter> m_plainReading;
    JobSearchBox* m_box;
    KnownFailuresButton* m_known;
    JobExportMenu* m_exports;
    JobStatusBar* m_status;
    JobGroups* m_groups;
    TableView* m_list;
    JobButtons* m_buttons;
    JobDetailPane* m_detail;
    QSplitter* m_jobs;
    JobActionBar* m_actions;
    SourceRequest m_request;
};

} // namespace qs
