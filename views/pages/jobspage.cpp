#include "views/pages/jobspage.h"

#include "views/dialogs/dialogparts.h"
#include "views/pages/jobactionbar.h"
#include "views/pages/jobbuttons.h"
#include "views/pages/jobdetailpane.h"
#include "views/pages/jobexportmenu.h"
#include "views/pages/jobgroups.h"
#include "views/pages/jobpayloadeditor.h"
#include "views/pages/jobsearchbox.h"
#include "views/pages/jobstatusbar.h"
#include "views/pages/knownfailuresbutton.h"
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
    : m_box(new JobSearchBox), m_known(new KnownFailuresButton), m_exports(new JobExportMenu(this)),
      m_status(new JobStatusBar(m_known, m_exports)), m_groups(new JobGroups), m_list(new TableView("Jobs")),
      m_buttons(new JobButtons), m_detail(new JobDetailPane(m_buttons)), m_jobs(new QSplitter(Qt::Vertical)),
      m_actions(new JobActionBar)
{
    m_list->limitColumnsTo(0.16);
    m_jobs->addWidget(m_list);
    m_jobs->addWidget(m_detail);
    m_jobs->setHandleWidth(6);
    m_jobs->setSizes({5200, 4800});
    auto* body = new QSplitter;
    body->addWidget(m_groups);
    body->addWidget(m_jobs);
    body->setHandleWidth(6);
    body->setStretchFactor(1, 1);
    body->setSizes({250, 750});

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 6, 0, 0);
    layout->addWidget(m_box);
    layout->addWidget(m_status);
    layout->addWidget(body, 1);
    layout->addWidget(m_actions);
    setFocusProxy(m_box);
    connectControls();
    connectOperations();
}

void JobsPage::resizeEvent(QResizeEvent* event)
{
    Page::resizeEvent(event);
    const bool isWide = width() > 1500;
    if (isWide == (m_jobs->orientation() == Qt::Horizontal))
        return;
    m_jobs->setOrientation(isWide ? Qt::Horizontal : Qt::Vertical);
    m_jobs->setSizes(isWide ? QList{5500, 4500} : QList{5200, 4800});
    m_detail->setOrientation(isWide ? Qt::Vertical : Qt::Horizontal);
}

void JobsPage::connectOperations()
{
    const auto choose = [this](const ActionRequest& request) {
        emit selectionWanted(m_selection);
        emit actionChosen(request);
    };
    connect(m_actions, &JobActionBar::chosen, this, choose);
    connect(m_buttons, &JobButtons::chosen, this, choose);
    connect(m_buttons, &JobButtons::editWanted, this, [this, choose](const JobRef& job, const ActionRequest& request) {
        if (!m_selection.monitor)
            return;
        emit selectionWanted(m_selection);
        auto* editor = new JobPayloadEditor(*m_selection.monitor, job, request, this);
        connect(editor, &JobPayloadEditor::chosen, this,
                [this, choose, source = m_selection.monitor](const ActionRequest& edited) {
                    if (source && source == m_selection.monitor)
                        choose(edited);
                });
        openDialog(editor);
    });
    connect(m_known, &KnownFailuresButton::reported, this, &JobsPage::reported);
}

void JobsPage::connectControls()
{
    const auto refine = [this](const JobFilter& filter) {
        if (filter != m_search.filter)
            searchAsAsked(filter, m_search.timeLimit);
    };
    connect(m_box, &JobSearchBox::submitted, this, [this](const std::vector<JobFilter>& filters) {
        searchAsAsked(filters.front(), wholeSearchTime);
        m_readings.assign(filters.begin() + 1, filters.end());
        if (filters.size() > 1)
            m_plainReading = filters[filters.size() - 2];
    });
    connect(m_box, &JobSearchBox::refused, m_status, &JobStatusBar::showProblem);
    connect(m_box, &JobSearchBox::chipRemoved, this,
            [this](const JobFilter& filter) { searchAsAsked(filter, unaskedSearchTime); });
    connect(m_box, &JobSearchBox::typingStarted, this, [this] { emit selectionWanted(m_selection); });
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
    connect(m_exports, &JobExportMenu::reported, this, &JobsPage::reported);
    addAction("Search again", QKeySequence::Refresh, this,
              [this] { searchAsAsked(m_search.filter, m_search.timeLimit); });
}

void JobsPage::display(const Selection& selection)
{
    const SourceView& source = *selection.monitor;
    m_box->setNames({source.queues(), source.marks()});
    if (selection != m_selection) {
        // Another queue of the same source is searched for the same things, but an id is one job's.
        const bool keepsSearch = selection.monitor == m_selection.monitor && m_search.filter.id.isEmpty();
        JobFilter filter = keepsSearch ? m_search.filter : JobFilter();
        setSource(selection.monitor);
        m_selection = selection;
        const QueueId queue = selection.queue.value_or(QueueId());
        filter.table = queue.table;
        filter.queue = queue.name;
        search(filter, unaskedSearchTime);
    } else if (endedActions(source) != m_endedActions) {
        search(m_search.filter, unaskedSearchTime);
    }
    const QueueStats* stats = selection.queue ? source.latest().queue(*selection.queue) : nullptr;
    m_actions->setPaused(stats && stats->paused);
    const bool runsActions = source.capabilities().runsActions && !source.source().readOnly;
    m_actions->setVisible(runsActions);
    m_buttons->setVisible(runsActions);
    m_known->display(m_selection);
}

bool JobsPage::isLoading() const
{
    return (m_request && !m_matches.hasEnded) || m_detail->isLoading();
}

void JobsPage::showJobs(SourceView* source, const JobFilter& filter)
{
    setSource(source);
    if (source)
        m_box->setNames({source->queues(), source->marks()});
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

bool JobsPage::tryNextReading()
{
    std::vector<JobFilter> readings = std::exchange(m_readings, {});
    const std::optional<JobFilter> plain = std::exchange(m_plainReading, std::nullopt);
    if (!m_matches.isComplete || m_matches.matched > 0 || !plain)
        return false;
    if (readings.empty()) {
        m_box->setFilter(m_search.filter = *plain);
        m_exports->setJobs(m_selection.monitor, *plain);
        return false;
    }
    searchAsAsked(readings.front(), m_search.timeLimit);
    m_readings.assign(readings.begin() + 1, readings.end());
    m_plainReading = plain;
    return true;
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
    m_readings.clear();
    m_plainReading.reset();
    m_actions->disarm();
    m_known->display(m_selection);
    m_endedActions = endedActions(*m_selection.monitor);
    const bool isAgain = std::exchange(m_hasSearched, true) && filter == m_search.filter;
    m_search = {.filter = filter, .limit = isAgain ? m_search.limit : jobsListedAtFirst, .timeLimit = timeLimit};
    m_box->setFilter(filter);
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
    if (!m_matches.hasEnded || !tryNextReading())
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
    const Job* shown = m_matches.jobs.empty() ? nullptr : &m_matches.jobs.front();
    for (const Job& job : m_matches.jobs) {
        if (!keys.contains(jobRowKey(job.ref())))
            continue;
        shown = selected.empty() ? &job : shown;
        selected.push_back(job.ref());
    }
    const JobFilter& filter = m_search.filter;
    m_actions->display(filter, m_matches, selected);
    m_buttons->display(shown, selected.size() == 1 || (!filter.id.isEmpty() && m_matches.matched == 1), m_matches);
    if (!shown)
        return m_detail->display(std::nullopt, {}, {});
    const char* title = selected.size() == 1     ? "The selected job"
                        : !selected.empty()      ? "The newest of the selected jobs"
                        : m_matches.matched == 1 ? "The match"
                                                 : "The newest match";
    m_detail->display(shown->ref(), title, filter.fields.empty() ? filter.payload : filter.fields.front().value);
}

} // namespace qs
