#include "views/pages/jobspage.h"

#include "models/presenters/jobtables.h"
#include "views/elidedlabel.h"
#include "views/pages/tablepage.h"
#include "views/tableview.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>

namespace qs {

JobsPage::JobsPage()
    : m_find(new QLineEdit), m_payloads(new QCheckBox("Show payloads")), m_previous(new QPushButton("Previous")),
      m_next(new QPushButton("Next")), m_status(new ElidedLabel(TextStyle::Muted)), m_jobs(new TableView("Jobs")),
      m_kinds(new TableView("Jobs by kind")), m_errors(new TableView("Jobs by error")),
      m_payload(textPane("Payload", "Select a job to see its payload"))
{
    auto* shares = new QHBoxLayout;
    shares->addWidget(m_kinds, 2);
    shares->addWidget(m_errors, 3);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 6, 0, 0);
    layout->addLayout(buildToolbar());
    layout->addLayout(shares, 2);
    layout->addWidget(m_jobs, 5);
    layout->addWidget(m_payload, 2);
    layout->addLayout(buildPager());
    m_payload->hide();
    connect(m_jobs, &TableView::currentKeyChanged, this,
            [this] { setPaneText(*m_payload, m_jobs->currentRow().detail); });
}

QLayout* JobsPage::buildToolbar()
{
    auto* bar = new QHBoxLayout;
    for (const auto& [label, state] :
         {std::pair{"Ready", JobState::Ready}, {"Running", JobState::Running}, {"Failed", JobState::Failed}}) {
        auto* button = new QPushButton(label);
        button->setObjectName(say("jobs%1", label));
        button->setCheckable(true);
        button->setAutoExclusive(true);
        button->setChecked(state == m_query.state);
        connect(button, &QPushButton::clicked, this, [this, chosen = state] {
            m_query.state = chosen;
            m_find->clear();
            load(0);
        });
        bar->addWidget(button);
    }
    m_find->setObjectName("findJob");
    m_find->setAccessibleName("Find a job by id");
    m_find->setPlaceholderText("Find by id, then Enter");
    m_payloads->setObjectName("showPayloads");
    connect(m_find, &QLineEdit::returnPressed, this, [this] { load(0); });
    connect(m_payloads, &QCheckBox::toggled, this, [this] { load(m_query.page); });
    bar->addWidget(m_find, 2);
    bar->addWidget(filterBox({m_jobs, m_kinds, m_errors}), 1);
    bar->addWidget(m_payloads);
    return bar;
}

QLayout* JobsPage::buildPager()
{
    auto* refresh = new QPushButton("Refresh");
    m_next->setObjectName("nextJobs");
    connect(refresh, &QPushButton::clicked, this, [this] { load(m_query.page); });
    connect(m_previous, &QPushButton::clicked, this, [this] { load(m_query.page - 1); });
    connect(m_next, &QPushButton::clicked, this, [this] { load(m_query.page + 1); });
    auto* pager = new QHBoxLayout;
    pager->addWidget(m_status, 1);
    for (QPushButton* button : {refresh, m_previous, m_next})
        pager->addWidget(button);
    return pager;
}

void JobsPage::display(const Selection& selection)
{
    if (std::exchange(m_selection, selection) != selection)
        load(0);
}

void JobsPage::load(int page)
{
    m_request.reset();
    m_payload->setVisible(m_payloads->isChecked());
    showJobs({}, m_selection.queue ? "Reading…" : "Pick a queue on the left");
    if (!m_selection.queue || !m_selection.monitor)
        return;
    m_query = {*m_selection.queue, m_query.state, page, m_find->text().trimmed(), m_payloads->isChecked()};
    m_request = m_selection.monitor->browseJobs(
        m_query, [this](const JobPage& jobs, const QString& error) { showJobs(jobs, error); });
}

void JobsPage::showJobs(const JobPage& page, const QString& error)
{
    Table jobs = jobTable(page);
    if (!error.isEmpty())
        jobs.whenEmpty = error;
    m_jobs->setTable(jobs);
    m_kinds->setTable(shareTable("By kind", page.byKind));
    m_errors->setTable(shareTable("By error", page.byError));
    setPaneText(*m_payload, m_jobs->currentRow().detail);

    const qint64 first = qint64(m_query.page) * JobQuery::pageSize;
    const qint64 last = first + std::ssize(page.jobs);
    m_previous->setEnabled(m_query.page > 0);
    m_next->setEnabled(last < page.total.ifKnown());
    m_status->setFullText(!page.total.isKnown() || !m_selection.monitor
                              ? QString()
                              : say("%1: %2 to %3 of %4, oldest first%5 · read at %6", m_query.queue.name,
                                    std::min(first + 1, last), last, formatReading(page.total),
                                    page.total.isExact() ? "" : " among those read",
                                    formatClock(m_selection.monitor->now())));
}

} // namespace qs
