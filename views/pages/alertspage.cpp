#include "views/pages/alertspage.h"

#include "models/presenters/alertjobs.h"
#include "models/presenters/tables.h"
#include "views/actionbar.h"
#include "views/alerthtml.h"
#include "views/dialogs/manualwindow.h"
#include "views/pages/tablepage.h"
#include "views/tableview.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QLineEdit>
#include <QPushButton>
#include <QSplitter>

namespace qs {

AlertsPage::AlertsPage()
    : m_table(new TableView("Alerts")), m_detail(new AlertPane("Alert detail")),
      m_showJobs(new QPushButton("Show jobs")), m_showCharts(new QPushButton("Show charts")),
      m_copySql(new QPushButton("Copy SQL")), m_actions(new ActionBar("Alerts"))
{
    connect(m_showCharts, &QPushButton::clicked, this, [this] {
        if (const Alert* alert = current())
            emit chartsWanted(alert->id());
    });
    connect(m_showJobs, &QPushButton::clicked, this, [this] {
        const Alert* alert = current();
        if (const auto jobs = alert ? jobsOfAlert(*alert, *m_monitor) : std::nullopt)
            emit jobsWanted(*jobs);
    });
    m_showJobs->setObjectName("showAlertJobs");
    m_copySql->setObjectName("copySql");

    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(m_table);
    splitter->addWidget(m_detail);
    splitter->setHandleWidth(6);
    splitter->setSizes({3000, 6000});
    auto* bar = new QHBoxLayout;
    bar->addWidget(filterBox({m_table}), 1);
    bar->addWidget(m_showJobs);
    bar->addWidget(m_showCharts);
    bar->addWidget(m_copySql);
    auto* help = new QPushButton("Manual");
    help->setObjectName("explainAlert");
    connect(help, &QPushButton::clicked, this,
            [this] { ManualWindow::openAt(this, current() ? '#' + current()->rule : "alerts.md"); });
    auto* note = new QPushButton("Add a note…");
    note->setObjectName("addNote");
    connect(note, &QPushButton::clicked, this, [this] {
        if (const Alert* alert = current())
            emit noteWanted(alert->id());
    });
    bar->addWidget(note);
    bar->addWidget(help);
    bar->addWidget(m_actions);
    connect(m_actions, &ActionBar::chosen, this, &Page::actionChosen);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 6, 0, 0);
    layout->addLayout(bar);
    layout->addWidget(splitter, 1);

    connect(m_table, &TableView::currentKeyChanged, this, &AlertsPage::showCurrent);
    connect(m_copySql, &QPushButton::clicked, this, [this] {
        if (const Alert* alert = current())
            QGuiApplication::clipboard()->setText(alert->finding.sql);
    });
}

void AlertsPage::display(const Selection& selection)
{
    m_monitor = selection.monitor;
    m_table->setTable(alertTable(*m_monitor));
    showCurrent();
}

void AlertsPage::selectAlert(const QString& rowKey)
{
    m_table->selectKey(rowKey);
}

/// Until one is picked, the root cause.
const Alert* AlertsPage::current() const
{
    if (!m_monitor)
        return nullptr;
    const QString key = m_table->currentKey();
    return key.isEmpty() && !m_monitor->alerts().empty() ? &m_monitor->alerts().front() : m_monitor->alert(key);
}

void AlertsPage::showCurrent()
{
    const Alert* alert = current();
    m_copySql->setEnabled(alert && !alert->finding.sql.isEmpty());
    m_actions->offer(alert && alert->isOpen() ? alert->finding.actions : QStringList());
    m_showJobs->setEnabled(alert && jobsOfAlert(*alert, *m_monitor));
    m_showCharts->setEnabled(alert != nullptr);
    m_detail->display(alert, m_monitor ? m_monitor->marks() : std::vector<Marker>());
}

} // namespace qs
