#include "views/pages/jobstatusbar.h"

#include "models/presenters/joblist.h"
#include "views/elidedlabel.h"

#include <QBoxLayout>
#include <QProgressBar>
#include <QPushButton>

namespace qs {

JobStatusBar::JobStatusBar(QWidget* knownFailures, QMenu* exports)
    : m_status(new ElidedLabel(TextStyle::Body)), m_problem(new ElidedLabel(TextStyle::Problem)),
      m_progress(new QProgressBar)
{
    m_status->setObjectName("jobStatus");
    m_problem->setObjectName("jobProblem");
    m_progress->setAccessibleName("Progress of the search");
    m_progress->setTextVisible(false);
    m_progress->setFixedWidth(110);

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->addWidget(m_status, 1);
    row->addWidget(m_problem, 1);
    row->addWidget(m_progress);
    m_stop = addButton("Stop", "stopSearch");
    m_searchAll = addButton("Search all", "searchAll");
    m_allQueues = addButton("Look in all queues", "searchAllQueues");
    m_listMore = addButton("List more", "listMoreJobs");
    m_clear = addButton("Clear", "clearJobFilters");
    m_clear->setAccessibleName("Clear the search");
    row->addWidget(knownFailures);
    addButton("Export", "exportJobs")->setMenu(exports);

    connect(m_stop, &QPushButton::clicked, this, &JobStatusBar::stopWanted);
    connect(m_searchAll, &QPushButton::clicked, this, &JobStatusBar::wholeSearchWanted);
    connect(m_listMore, &QPushButton::clicked, this, &JobStatusBar::longerListWanted);
    connect(m_clear, &QPushButton::clicked, this,
            [this] { emit filterWanted({.table = m_filter.table, .queue = m_filter.queue}); });
    connect(m_allQueues, &QPushButton::clicked, this, [this] {
        JobFilter filter = m_filter;
        filter.table.clear();
        filter.queue.clear();
        emit filterWanted(filter);
    });
    display({}, {}, {});
}

QPushButton* JobStatusBar::addButton(const QString& label, const QString& name)
{
    auto* button = new QPushButton(label);
    button->setObjectName(name);
    layout()->addWidget(button);
    return button;
}

void JobStatusBar::display(const JobSearch& search, const JobMatches& matches, Instant readAt)
{
    constexpr int longestOnScreen = 5000;
    m_filter = search.filter;
    const bool hasFailed = !matches.problems.isEmpty();
    m_status->setFullText(searchStatus(matches) + (matches.hasEnded ? say(" Read at %1.", formatClock(readAt)) : ""));
    m_status->setVisible(!hasFailed);
    m_problem->setFullText(hasFailed ? searchStatus(matches) + ' ' + matches.problems.join(' ') : QString());
    m_problem->setVisible(hasFailed);
    m_progress->setValue(qRound(matches.fractionSearched * 100));
    m_progress->setVisible(!matches.hasEnded);
    m_stop->setVisible(!matches.hasEnded);
    m_searchAll->setVisible(matches.hasEnded && !matches.isComplete);
    m_allQueues->setVisible(matches.isComplete && matches.matched == 0 && !m_filter.queue.isEmpty());
    m_listMore->setVisible(matches.hasEnded && matches.matched > std::ssize(matches.jobs) &&
                           search.limit < longestOnScreen);
    m_clear->setVisible(m_filter != JobFilter{.table = m_filter.table, .queue = m_filter.queue});
}

void JobStatusBar::showProblem(const QString& text)
{
    m_problem->setFullText(text);
    m_problem->show();
    m_status->hide();
}

} // namespace qs
