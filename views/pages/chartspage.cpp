#include "views/pages/chartspage.h"

#include "models/presenters/tables.h"
#include "views/alerthtml.h"
#include "views/charts/chartstack.h"
#include "views/elidedlabel.h"
#include "views/report/exportmenu.h"
#include "views/tableview.h"

#include <QBoxLayout>
#include <QPushButton>
#include <QSplitter>

namespace qs {

ChartsPage::ChartsPage()
    : m_title(new ElidedLabel(TextStyle::Body)), m_charts(new ChartStack), m_alerts(new TableView("Recent alerts")),
      m_groups(new TableView("Deepest groups")), m_evidence(new AlertPane("Evidence")),
      m_exports(new ExportMenu(
          [this] {
              // Behind another page the charts stand still.
              if (m_selection.monitor)
                  display(m_selection);
              return std::pair(m_charted, m_charts->range());
          },
          this))
{
    m_evidence->hide();
    m_evidence->setMinimumHeight(190);
    auto* listLayout = new QHBoxLayout(m_lists);
    listLayout->setContentsMargins(0, 0, 0, 0);
    listLayout->addWidget(m_alerts, 3);
    listLayout->addWidget(m_groups, 1);
    listLayout->addWidget(m_evidence, 3);

    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(m_charts);
    splitter->addWidget(m_lists);
    splitter->setChildrenCollapsible(false);
    splitter->setHandleWidth(6);
    splitter->setSizes({8000, 2100});

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 6, 0, 0);
    layout->addLayout(buildToolbar());
    layout->addWidget(splitter, 1);

    setFocusProxy(m_charts);
    connect(m_alerts, &TableView::clicked, this, [this] { showAlert(m_alerts->currentKey()); });
    connect(m_alerts, &TableView::activated, this, [this] { emit alertActivated(m_alerts->currentKey()); });
}

QLayout* ChartsPage::buildToolbar()
{
    auto* bar = new QHBoxLayout;
    bar->setSpacing(4);
    bar->addWidget(m_title, 1);
    const std::optional<Seconds> spans[]{std::nullopt, 5min, 15min, 1h, 6h, 24h, 7 * 24h, 30 * 24h};
    for (const auto& span : spans) {
        auto* button = new QPushButton(!span         ? "Fit"
                                       : *span > 24h ? say("%1 d", *span / 24h)
                                       : *span >= 1h ? say("%1 h", *span / 1h)
                                                     : formatDuration(*span));
        button->setObjectName("span " + button->text());
        button->setMinimumWidth(button->fontMetrics().horizontalAdvance(button->text()) + 24);
        button->setCheckable(true);
        button->setChecked(!span);
        connect(button, &QPushButton::clicked, this, [this, span] { m_charts->setSpan(span); });
        connect(m_charts, &ChartStack::viewChanged, button,
                [this, button, span] { button->setChecked(m_charts->view().span() == span); });
        bar->addWidget(button);
    }
    auto* live = new QPushButton("Back to live");
    live->setObjectName("backToLive");
    live->setProperty("primary", true);
    live->setEnabled(false);
    connect(live, &QPushButton::clicked, m_charts, &ChartStack::backToLive);
    connect(m_charts, &ChartStack::viewChanged, live, [this, live] {
        live->setEnabled(!m_charts->view().isLive());
        if (m_charts->view().isLive() && !std::exchange(m_alertId, {}).isEmpty())
            display(m_selection);
    });
    bar->addWidget(live);
    auto* report = new QPushButton("Report…");
    report->setMenu(m_exports);
    bar->addWidget(report);
    return bar;
}

void ChartsPage::showAlert(const QString& id)
{
    const Alert* alert = m_selection.monitor ? m_selection.monitor->alert(id) : nullptr;
    if (!alert)
        return;
    const Instant end = alert->closedAt.value_or(m_selection.monitor->now());
    const Seconds margin = std::max<Seconds>((end - alert->since) / 4, 30s);
    m_charts->moveTo({alert->since - margin, end + margin});
    m_alertId = id;
    m_alerts->selectKey(id);
    display(m_selection);
}

void ChartsPage::setSpan(Seconds span)
{
    m_charts->setSpan(span);
}

void ChartsPage::showListsIfRoom()
{
    m_lists->setVisible(height() >= 680 || !m_evidence->isHidden());
}

void ChartsPage::resizeEvent(QResizeEvent*)
{
    showListsIfRoom();
}

void ChartsPage::follow(const Selection& selection)
{
    if (std::exchange(m_selection, selection) != selection)
        m_alertId.clear();
}

void ChartsPage::display(const Selection& selection)
{
    const Alert* alert = m_alertId.isEmpty() ? nullptr : selection.monitor->alert(m_alertId);
    m_evidence->setVisible(alert != nullptr);
    m_evidence->display(alert, selection.monitor->marks());
    showListsIfRoom();

    Selection& charted = m_charted = selection;
    const auto& queues = selection.monitor->queues();
    if (alert && alert->finding.subject.queue) {
        charted.queue = alert->finding.subject.queue;
    } else if (alert) {
        const QString table = alert->finding.tables.value(0, alert->finding.subject.table);
        const auto found = std::find_if(queues.begin(), queues.end(), [&](auto& each) { return each.table == table; });
        if (found != queues.end() && charted.queue.value_or(QueueId()).table != table)
            charted.queue = *found;
    }
    if (!charted.queue)
        charted = QueueListModel::leadOf(*selection.monitor);
    const auto& queue = charted.queue;
    m_title->setFullText(queue ? say("%1  ·  %2 in %3", queue->name, queue->system, queue->table) : "No queue");
    m_charts->display(charted);
    m_alerts->setTable(alertTable(*selection.monitor));

    const QueueStats* stats = charted.stats();
    m_groups->setVisible(!alert && stats && !stats->deepestGroups.empty());
    if (stats)
        m_groups->setTable(groupTable(*stats));
}

} // namespace qs
