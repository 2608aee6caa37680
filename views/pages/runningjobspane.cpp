#include "views/pages/runningjobspane.h"

#include "models/figures/format.h"
#include "views/elidedlabel.h"
#include "views/tableview.h"

#include <QBoxLayout>
#include <QPushButton>
#include <QTimer>

namespace qs {

RunningJobsPane::RunningJobsPane()
    : m_table(new TableView("Running jobs")), m_note(new ElidedLabel(TextStyle::Muted)),
      m_open(new QPushButton("Open job"))
{
    m_note->setObjectName("runningNote");
    m_open->setObjectName("openRunningJob");
    m_open->setToolTip("Shows the selected job on the Jobs page");
    m_open->setEnabled(false);
    m_table->holdOrderUnderPointer();

    auto* bar = new QHBoxLayout;
    bar->addWidget(plainLabel("Running now", TextStyle::Heading));
    bar->addWidget(m_note, 1);
    bar->addWidget(m_open);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addLayout(bar);
    layout->addWidget(m_table, 1);
    connect(m_table, &TableView::currentKeyChanged, this,
            [this] { m_open->setEnabled(!m_table->currentKey().isEmpty()); });
    connect(m_table, &TableView::activated, this, &RunningJobsPane::openJob);
    connect(m_open, &QPushButton::clicked, this, &RunningJobsPane::openJob);
}

void RunningJobsPane::display(SourceView& monitor, const std::vector<Capacity>& capacities)
{
    if (std::exchange(m_monitor, &monitor) != &monitor) {
        m_request.reset();
        m_jobs = {};
        m_earlier.clear();
        m_problem.clear();
        m_recalledAt = m_nextSearchAt = {};
        m_isAsking = m_hasList = false;
    }
    m_capacities = capacities;
    const Instant now = monitor.now();
    if (now - m_recalledAt > 10min) {
        m_recalledAt = now;
        monitor.recallTimes({}, {now - 24h, now}, this, [this, asked = m_monitor](TimesByKind times) {
            if (asked == m_monitor)
                m_earlier = std::move(times);
        });
    }
    if (monitor.capabilities().browsesJobs && monitor.isLive() && !m_isAsking && now >= m_nextSearchAt)
        search();
    showJobs();
}

void RunningJobsPane::search()
{
    constexpr int mostListed = 500;
    constexpr int mostDatedAtOnce = 20;
    m_isAsking = true;
    m_askedAt = m_monitor->now();
    const JobSearch running{.filter = {.state = JobState::Running}, .limit = mostListed, .timeLimit = 2s};
    m_request = m_monitor->searchJobs(running, [this](const JobMatches& matches, const QString& error) {
        if (!m_monitor || (error.isEmpty() && !matches.hasEnded))
            return;
        m_listedAt = m_monitor->now();
        m_jobs.take(error.isEmpty() ? matches : JobMatches(), {m_askedAt, m_listedAt});
        m_problem = !error.isEmpty()              ? "They could not be read: " + error
                    : !matches.problems.isEmpty() ? matches.problems.join(' ')
                    : !matches.isComplete         ? QString("There may be more: only part of the table was searched.")
                    : matches.matched > mostListed
                        ? say("The newest %1 of %2.", +mostListed, formatCount(matches.matched))
                        : QString();
        dateNext(mostDatedAtOnce);
    });
}

void RunningJobsPane::dateNext(int most)
{
    const auto job = m_jobs.nextToDate();
    if (!job || most == 0 || !isVisible())
        return endRequests();
    // A request is not replaced from within its own answer.
    QTimer::singleShot(0, this, [this, job = *job, most, asked = m_monitor] {
        if (!m_monitor || asked != m_monitor)
            return;
        m_request = m_monitor->readJob(job, false, [this, job, most](const JobDetail& detail, const QString& error) {
            m_jobs.date(job, error.isEmpty() ? detail.startedAt : std::nullopt);
            dateNext(most - 1);
        });
    });
}

void RunningJobsPane::endRequests()
{
    m_isAsking = false;
    m_hasList = true;
    if (!m_monitor)
        return;
    const Instant now = m_monitor->now();
    m_nextSearchAt = now + std::clamp<Seconds>(Seconds(m_listedAt - m_askedAt) * 30, 3s, 1min);
    showJobs();
}

void RunningJobsPane::showJobs()
{
    const Sample& sample = m_monitor->latest();
    if (m_capacities.size() != sample.queues.size())
        return;
    Table table = m_jobs.table(sample, m_capacities, m_earlier);
    const Seconds age = m_monitor->now() - m_listedAt;
    const auto isUnmarked = [](const QueueStats& queue) { return queue.running.quality() == Quality::NotApplicable; };
    if (!m_monitor->capabilities().browsesJobs)
        table.whenEmpty = "A serve shares figures, not jobs. Connect to the database itself to list them.";
    else if (!m_monitor->isLive())
        table = {table.columns, {}, "Not connected"};
    else if (!m_hasList)
        table = {table.columns, {}, "Looking for running jobs…"};
    else if (!m_problem.isEmpty())
        table.whenEmpty = m_problem;
    else if (!sample.queues.empty() && std::ranges::all_of(sample.queues, isUnmarked))
        table.whenEmpty = say("They cannot be listed: %1.", sample.queues.front().running.reason());
    for (Row& row : table.rows)
        row.cells[1].isStale = age > 15s;
    m_note->setFullText(table.rows.empty() ? QString()
                                           : say("%1, %2. %3", formatCount(std::ssize(table.rows), "job"),
                                                 age < 1s ? "just now" : formatDuration(age) + " ago", m_problem));
    m_table->setTable(std::move(table));
    m_open->setEnabled(!m_table->currentKey().isEmpty());
}

void RunningJobsPane::openJob()
{
    if (const auto job = m_jobs.jobOf(m_table->currentKey()); job)
        emit jobsWanted({.table = job->queue.table, .queue = job->queue.name, .id = job->id});
}

} // namespace qs
