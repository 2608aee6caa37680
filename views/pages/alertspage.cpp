#include "views/pages/alertspage.h"

#include "models/monitor/tables.h"
#include "views/actionbar.h"
#include "views/pages/tablepage.h"
#include "views/tableview.h"
#include "views/theme.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollBar>
#include <QSplitter>
#include <QTextEdit>

namespace qs {

namespace {

QString alertHtml(const Alert& alert)
{
    const Finding& finding = alert.finding;
    QString rows;
    const auto addRow = [&](const QString& label, const QString& text) {
        if (!text.isEmpty()) {
            rows += say("<tr><td style='color:%1; white-space:nowrap; padding-right:14px'>%2</td><td "
                        "style='white-space:pre-wrap'>%3</td></tr>",
                        Theme::current().muted.name(), label.toHtmlEscaped(), text.toHtmlEscaped());
        }
    };
    QStringList causes;
    for (const AlertKey& cause : alert.causes)
        causes << say("%1 (%2)", cause.rule, cause.subject.name);
    addRow("Why", finding.cause);
    addRow("Caused by", causes.join(", or "));
    addRow("Next step", finding.nextStep);
    rows += "<tr><td colspan=2 style='padding-top:8px'><b>Evidence</b></td></tr>";
    for (const Fact& fact : finding.evidence)
        addRow(fact.label(), fact.text);
    return say("<p><b>%1</b></p><table cellspacing=3>%2</table>", finding.summary.toHtmlEscaped(), rows);
}

} // namespace

AlertsPage::AlertsPage()
    : m_table(new TableView("Alerts")), m_detail(new QTextEdit), m_copySql(new QPushButton("Copy evidence SQL")),
      m_actions(new ActionBar("Alerts"))
{
    m_detail->setObjectName("Alert detail");
    m_detail->setAccessibleName("Alert detail");
    m_detail->setReadOnly(true);
    m_detail->setTabChangesFocus(true);
    m_detail->setPlaceholderText("An alert's cause, next step and evidence appear here");
    m_detail->document()->setDocumentMargin(10);
    m_copySql->setObjectName("copySql");

    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(m_table);
    splitter->addWidget(m_detail);
    splitter->setHandleWidth(6);
    splitter->setSizes({3000, 6000});
    auto* bar = new QHBoxLayout;
    bar->addWidget(filterBox({m_table}), 1);
    bar->addWidget(m_copySql);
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
    m_table->setTable(alertTable(m_monitor->alerts()));
    showCurrent();
}

void AlertsPage::selectAlert(const QString& rowKey)
{
    m_table->selectKey(rowKey);
}

/// Until one is picked, the root cause.
const Alert* AlertsPage::current() const
{
    const QString key = m_table->currentKey();
    for (const Alert& alert : m_monitor->alerts()) {
        if (key.isEmpty() || alertRowKey(alert) == key)
            return &alert;
    }
    return nullptr;
}

void AlertsPage::showCurrent()
{
    const Alert* alert = current();
    m_copySql->setEnabled(alert && !alert->finding.sql.isEmpty());
    m_actions->offer(alert && alert->isOpen() ? alert->finding.actions : QStringList());
    const QString html = alert ? alertHtml(*alert) : QString();
    if (html == m_shownHtml || (m_detail->textCursor().hasSelection() && m_detail->hasFocus()))
        return;
    const int scrolled = m_detail->verticalScrollBar()->value();
    m_detail->setHtml(m_shownHtml = html);
    m_detail->verticalScrollBar()->setValue(scrolled);
}

} // namespace qs
