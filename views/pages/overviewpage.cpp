#include "views/pages/overviewpage.h"

#include "models/monitor/tables.h"
#include "views/charts/chartstack.h"
#include "views/elidedlabel.h"
#include "views/tableview.h"

#include <QBoxLayout>
#include <QPushButton>
#include <QSplitter>

namespace qs {

OverviewPage::OverviewPage()
    : m_title(new ElidedLabel(TextStyle::Body)), m_charts(new ChartStack), m_alerts(new TableView("Recent alerts")),
      m_groups(new TableView("Deepest groups"))
{
    auto* lists = new QWidget;
    auto* listLayout = new QHBoxLayout(lists);
    listLayout->setContentsMargins(0, 0, 0, 0);
    listLayout->addWidget(m_alerts, 3);
    listLayout->addWidget(m_groups, 1);

    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(m_charts);
    splitter->addWidget(lists);
    splitter->setChildrenCollapsible(false);
    splitter->setHandleWidth(6);
    splitter->setSizes({8000, 2100});

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 6, 0, 0);
    layout->addLayout(buildToolbar());
    layout->addWidget(splitter, 1);

    connect(m_alerts, &TableView::activated, this, [this] { emit alertActivated(m_alerts->currentKey()); });
}

QLayout* OverviewPage::buildToolbar()
{
    auto* bar = new QHBoxLayout;
    bar->setSpacing(4);
    bar->addWidget(m_title, 1);
    const std::optional<Seconds> spans[]{std::nullopt, 5min, 15min, 1h, 24h};
    for (const auto& span : spans) {
        auto* button = new QPushButton(!span ? "Fit" : *span == 1h ? "1 h" : formatDuration(*span));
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
    connect(m_charts, &ChartStack::viewChanged, live, [this, live] { live->setEnabled(!m_charts->view().isLive()); });
    bar->addWidget(live);
    return bar;
}

void OverviewPage::display(const Selection& selection)
{
    Selection charted = selection;
    const auto& queues = selection.monitor->history().knownQueues();
    if (!charted.queue && !queues.empty()) {
        charted.queue = *std::max_element(queues.begin(), queues.end(), [&](const QueueId& a, const QueueId& b) {
            return selection.monitor->healthOf(a) < selection.monitor->healthOf(b);
        });
    }
    const auto& queue = charted.queue;
    m_title->setFullText(queue ? say("%1  ·  %2 in %3", queue->name, queue->system, queue->table) : "No queue");
    m_charts->display(charted);
    m_alerts->setTable(alertTable(selection.monitor->alerts()));

    const QueueStats* stats = charted.stats();
    m_groups->setVisible(stats && !stats->deepestGroups.empty());
    if (stats)
        m_groups->setTable(groupTable(*stats));
}

} // namespace qs
