#pragma once

#include "models/monitor/requests.h"
#include "views/pages/page.h"

namespace qs {

class JobActionBar;
class JobDetailPane;
class JobExportMenu;
class JobFilterBar;
class JobGroups;
class JobStatusBar;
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

private:
    void connectControls();
    void setSource(SourceView* source);
    void searchAsTyped(Seconds timeLimit);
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
    JobFilterBar* m_filters;
    JobExportMenu* m_exports;
    JobStatusBar* m_status;
    JobGroups* m_groups;
    TableView* m_list;
    JobDetailPane* m_detail;
    JobActionBar* m_actions;
    SourceRequest m_request;
};

} // namespace qs
