#include "views/pages/jobspage.h"

#include "views/pages/jobactionbar.h"
#include "views/pages/jobdetailpane.h"
#include "views/pages/jobexportmenu.h"
#include "views/pages/jobfilterbar.h"
#include "views/pages/jobgroups.h"
#include "views/pages/jobstatusbar.h"
#include "views/tableview.h"

#include <QBoxLayout>

namespace qs {

namespace {

/// Nobody asked for a search that the page starts by itself, so it must cost the server little.
constexpr Seconds unaskedSearchTime = 3s;
constexpr Seconds wholeSearchTime = 1h;
constexpr int jobsListedAtFirst = 200;

/// Any action may have changed jobs, whether it ran in a dialog or from the command line.
qint64 endedActions(const SourceView& source)
{
    if (!source.journal().isKnown())
        return 0;
    return std::ranges::count_if(source.journal().value(),
                                 [](const JournalEntry& entry) { return entry.result.status != Result::Started; });
}

} // namespace

JobsPage::JobsPage()
    : m_filters(new JobFilterBar), m_exports(new JobExportMenu(this)), m_status(new JobStatusBar(m_exports)),
      m_groups(new JobGroups), m_list(new TableView("Jobs")), m_detail(new JobDetailPane), m_actions(new JobActionBar)
{
    m_list->limitColumnsTo(0.22);
    auto* jobs = new QSplitter(Qt::Vertical);
    jobs->addWidget(m_list);
    jobs->addWidget(m_detail);
    jobs->setHandleWidth(6);
    jobs->setSizes({4800, 5200});
    auto* body = new QSplitter;
    body->addWidget(m_groups);
    body->addWidget(jobs);
    body->setHandleWidth(6);
    body->setSizes({2500, 7500});

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 6, 0, 0);
    layout->addWidget(m_filters);
    layout->addWidget(m_status);
    layout->addWidget(body, 1);
    layout->addWidget(m_actions);
    connectControls();
}

void JobsPage::connectControls()
{
    const auto refine = [this](const JobFilter& filter) {
        if (filter != m_search.filter)
            searchAsAsked(filter, m_search.timeLimit);
    };
    connect(m_filters, &JobFilterBar::submitted, this, [this] { searchAsTyped(wholeSearchTime); });
    connect(m_filters, &JobFilterBar::changed, this, [this] { searchAsTyped(unaskedSearchTime); });
    connect(m_filters, &JobFilterBar::typingStarted, this, [this] { emit selectionWanted(m_selection); });
    connect(m_groups, &JobGroups::chosen, this, [this, refine](JobGrouping grouping, const QString& key) {
        refine(withGroup(m_search.filter, grouping, key));
    });
    connect(m_status, &JobStatusBar::filterWanted, this, refine);
    connect(m_status, &JobStatusBar::wholeSearchWanted, this,
            [this] { searchAsAsked(m_search.filter, wholeSearchTime); });
    connect(m_status, &JobStatusBar::longerListWanted, this, [this] {
        m_search.limit *= 5;
        searchAsAsked(m_search.filter, m_search.timeLimit);
    });
    connect(m_status, &JobStatusBar::stopWanted, this, [this] {
        m_request.reset();
        m_matches.hasEnded = true;
        showMatches();
    });
    connect(m_list, &TableView::currentKeyChanged, this, [this] {
        showSelectedJobs();
        emit selectionWanted(m_selection);
    });
    connect(m_actions, &JobActionBar::chosen, this, [this](const ActionRequest& request) {
        emit selectionWanted(m_selection);
        emit actionChosen(request);
    });
    connect(m_exports, &JobExportMenu::reported, this, &JobsPage::reported);
    addAction("Search again", QKeySequence::Refresh, this,
              [this] { searchAsAsked(m_search.filter, m_search.timeLimit); });
}

void JobsPage::display(const Selection& selection)
{
    const SourceView& source = *selection.monitor;
    m_filters->setQueues(source.queues());
    if (selection != m_selection) {
        setSource(selection.monitor);
        m_selection = selection;
        const QueueId queue = selection.queue.value_or(QueueId());
        search({.table = queue.table, .queue = queue.name}, unaskedSearchTime);
    } else if (endedActions(source) != m_endedActions) {
        search(m_search.filter, unaskedSearchTime);
    }
    const QueueStats* stats = selection.queue ? source.latest().queue(*selection.queue) : nullptr;
    m_actions->setPaused(stats && stats->paused);
    m_actions->setVisible(source.capabilities().runsActions && !source.source().readOnly);
}

bool JobsPage::isLoading() const
{
    return (m_request && !m_matches.hasEnded) || m_detail->isLoading();
}

void JobsPage::showJobs(SourceView* source, const JobFilter& filter)
{
    setSource(source);
    searchAsAsked(filter, unaskedSearchTime);
}

void JobsPage::setSource(SourceView* source)
{
    if (source == m_selection.monitor)
        return;
    m_selection = {source};
    m_detail->setSource(source);
    m_groups->forget();
    m_hasSearched = false;
}

void JobsPage::searchAsTyped(Seconds timeLimit)
{
    try {
        searchAsAsked(m_filters->filter(), timeLimit);
    } catch (const Error& error) {
        m_status->showProblem(error.message());
    }
}

void JobsPage::searchAsAsked(const JobFilter& filter, Seconds timeLimit)
{
    if (!m_selection.monitor)
        return;
    m_selection.queue.reset();
    for (const QueueId& queue : m_selection.monitor->queues()) {
        if (queue.table == filter.table && queue.name == filter.queue)
            m_selection.queue = queue;
    }
    search(filter, timeLimit);
    emit selectionWanted(m_selection);
}

void JobsPage::search(const JobFilter& filter, Seconds timeLimit)
{
    m_request.reset();
    m_endedActions = endedActions(*m_selection.monitor);
    const bool isAgain = std::exchange(m_hasSearched, true) && filter == m_search.filter;
    m_search = {.filter = filter, .limit = isAgain ? m_search.limit : jobsListedAtFirst, .timeLimit = timeLimit};
    m_filters->setFilter(filter);
    m_exports->setJobs(m_selection.monitor, filter);
    m_readAt = m_selection.monitor->now();
    m_matches = {};
    if (isAgain) {
        // The rows stay until the first answer, which keeps the selection and the place in the list.
        m_status->display(m_search, m_matches, m_readAt);
        m_groups->forget();
        m_detail->reload();
    } else {
        showMatches();
    }
    m_request = m_selection.monitor->searchJobs(
        m_search, [this](const JobMatches& matches, const QString& error) { takeMatches(matches, error); });
}

void JobsPage::takeMatches(const JobMatches& matches, const QString& error)
{
    if (error.isEmpty()) {
        m_matches = matches;
    } else {
        m_matches.hasEnded = true;
        m_matches.isComplete = false;
        m_matches.problems << error;
    }
    showMatches();
}

void JobsPage::showMatches()
{
    m_status->display(m_search, m_matches, m_readAt);
    m_groups->display(m_matches, m_search.filter);
    m_list->setTable(jobListTable(m_matches, m_search.filter));
    showSelectedJobs();
}

void JobsPage::showSelectedJobs()
{
    const QSet<QString> keys = m_list->selectedKeys();
    std::vector<JobRef> selected;
    for (const Job& job : m_matches.jobs) {
        if (keys.contains(jobRowKey(job.ref())))
            selected.push_back(job.ref());
    }
    m_actions->display(m_search.filter, m_matches, selected);

    const QString& sought = m_search.filter.payload;
    if (selected.size() == 1)
        m_detail->display(selected.front(), "The selected job", sought);
    else if (!selected.empty())
        m_detail->display(selected.front(), "The newest of the selected jobs", sought);
    else if (!m_matches.jobs.empty())
        m_detail->display(m_matches.jobs.front().ref(), m_matches.matched == 1 ? "The match" : "The newest match",
                          sought);
    else
        m_detail->display(std::nullopt, {}, {});
}

} // namespace qs
