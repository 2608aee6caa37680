#include "views/pages/overviewpage.h"

#include "views/elidedlabel.h"
#include "views/figuretile.h"
#include "views/twolinelist.h"

#include <QBoxLayout>
#include <QFrame>
#include <QGridLayout>

namespace qs {

static constexpr int overviewGap = 8;
static constexpr int mostQueueColumns = 4;
static constexpr int mostQueueRows = 3;

OverviewPage::OverviewPage(const Fleet& fleet)
    : m_fleet(fleet), m_totals(makeTiles("total", 6, 2.3)),
      m_queues(makeTiles("queue", mostQueueColumns * mostQueueRows, 1.7)), m_signals(makeTiles("signal", 4, 1.4)),
      m_queuesTitle(plainLabel({}, TextStyle::Heading)), m_span(plainLabel({}, TextStyle::Muted)),
      m_signalsTitle(plainLabel("Database", TextStyle::Heading)), m_incidentsTitle(plainLabel({}, TextStyle::Heading)),
      m_incidentList(new TwoLineList("Recent incidents"))
{
    m_queuesTitle->setObjectName("overviewQueues");
    auto* heading = new QHBoxLayout;
    heading->addWidget(m_queuesTitle, 1);
    heading->addWidget(m_span);
    heading->addSpacing(16);
    auto* left = new QVBoxLayout;
    left->setSpacing(4);
    left->addLayout(heading);
    left->addWidget(m_queues.box, 1);

    auto* right = new QVBoxLayout;
    right->setSpacing(4);
    right->addWidget(m_signalsTitle);
    right->addWidget(m_signals.box, 3);
    right->addWidget(m_incidentsTitle);
    right->addWidget(m_incidentList, 2);
    m_incidentList->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_incidentList->setMinimumHeight(56);

    auto* body = new QHBoxLayout;
    body->setSpacing(overviewGap);
    body->addLayout(left, 2);
    body->addLayout(right, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 4, 0, 2);
    layout->setSpacing(overviewGap);
    layout->addWidget(m_causes = buildCauses());
    layout->addWidget(m_totals.box, 1);
    layout->addLayout(body, 3);
    setFocusProxy(m_totals.all.front());

    connect(m_incidentList, &QListWidget::clicked, this, &OverviewPage::openIncident);
    connect(m_incidentList, &QListWidget::activated, this, &OverviewPage::openIncident);
}

OverviewPage::Tiles OverviewPage::makeTiles(const QString& name, int count, double figureScale)
{
    Tiles tiles{new QWidget};
    auto* grid = new QGridLayout(tiles.box);
    grid->setContentsMargins(0, 0, 0, 0);
    grid->setSpacing(overviewGap);
    for (int i = 0; i < count; ++i) {
        FigureTile* tile = tiles.all.emplace_back(new FigureTile(figureScale));
        tile->setObjectName(say("%1 %2", name, i + 1));
        tile->setParent(tiles.box);
        tile->hide();
        connect(tile, &FigureTile::clicked, this, [this, tile] { open(FigureCard(tile->card())); });
    }
    return tiles;
}

QWidget* OverviewPage::buildCauses()
{
    auto* frame = new QFrame;
    frame->setObjectName("causes");
    auto* grid = new QGridLayout(frame);
    grid->setContentsMargins(14, 7, 12, 7);
    grid->setHorizontalSpacing(14);
    grid->setVerticalSpacing(3);
    grid->setColumnStretch(1, 1);
    for (int row = 0; row < 3; ++row) {
        const auto& [label, text] = m_causeLines.emplace_back(plainLabel({}, TextStyle::Muted),
                                                              new ElidedLabel(TextStyle::Body, row == 0 ? 2 : 1));
        text->setObjectName(say("cause %1", row + 1));
        grid->addWidget(label, row, 0, Qt::AlignTop);
        grid->addWidget(text, row, 1);
    }
    frame->hide();
    return frame;
}

void OverviewPage::Tiles::display(std::vector<FigureCard> cards, int mostColumns, TimeRange range)
{
    const int count = static_cast<int>(cards.size());
    const int rows = std::max((count + mostColumns - 1) / mostColumns, 1);
    const int columns = std::max((count + rows - 1) / rows, 1);
    if (std::exchange(shape, {count, columns}) != std::pair(count, columns)) {
        auto* grid = static_cast<QGridLayout*>(box->layout());
        // The first tile, which is the worst, takes the room that is left over.
        const int spare = rows * columns - count;
        for (int i = 0; i < std::ssize(all); ++i) {
            grid->removeWidget(all[i]);
            const int cell = i == 0 ? 0 : i + spare;
            if (i < count)
                grid->addWidget(all[i], cell / columns, cell % columns, 1, i == 0 ? 1 + spare : 1);
            all[i]->setVisible(i < count);
            grid->setColumnStretch(i, i < columns ? 1 : 0);
            grid->setRowStretch(i, i < rows ? 1 : 0);
        }
    }
    QStringList titles;
    for (const FigureCard& card : cards)
        titles << card.title;
    for (int i = 0; i < count; ++i)
        all[i]->display(std::move(cards[i]), range, titles);
    box->setVisible(count > 0);
}

void OverviewPage::display(const Selection&)
{
    refresh();
}

void OverviewPage::resizeEvent(QResizeEvent*)
{
    refresh();
}

void OverviewPage::refresh()
{
    const int columns = width() >= 1500 ? mostQueueColumns : 3;
    const int rows = height() >= 760 ? mostQueueRows : 2;
    Overview overview(m_fleet, static_cast<size_t>(columns) * rows);

    m_causes->setVisible(!overview.causes.empty());
    for (size_t row = 0; row < m_causeLines.size(); ++row) {
        const auto& [label, text] = m_causeLines[row];
        const bool isUsed = row < overview.causes.size();
        label->setVisible(isUsed);
        text->setVisible(isUsed);
        label->setText(isUsed ? overview.causes[row].first : QString());
        text->setFullText(isUsed ? overview.causes[row].second : QString());
    }
    m_queuesTitle->setText(overview.queuesTitle);
    m_span->setText(say("Lines show the last %1 min", qRound(overview.range.length() / 1min)));
    m_signalsTitle->setVisible(!overview.serverSignals.empty());
    // A few queues lie above one another, where their lines are wide.
    const int queueColumns = overview.queues.size() <= 2 ? 1 : overview.queues.size() <= 4 ? 2 : columns;
    m_totals.display(std::move(overview.totals), 6, overview.range);
    m_queues.display(std::move(overview.queues), queueColumns, overview.range);
    m_signals.display(std::move(overview.serverSignals), 2, overview.range);

    m_incidentsTitle->setText(overview.incidentsTitle);
    m_incidents = std::move(overview.incidents);
    std::vector<TwoLineList::Line> lines;
    lines.reserve(m_incidents.size());
    for (const IncidentLine& incident : m_incidents)
        lines.push_back({incident.summary, incident.when, incident.health});
    m_incidentList->setLines(lines, overview.whenNoIncident);
}

void OverviewPage::open(const FigureCard& card)
{
    if (card.selection.monitor)
        emit selectionWanted(card.selection);
    if (const auto& queue = card.selection.queue; queue && card.selection.monitor && card.page == u"jobs")
        emit jobsWanted({.table = queue->table, .queue = queue->name, .state = JobState::Failed});
    else
        emit pageWanted(card.page);
}

void OverviewPage::openIncident(const QModelIndex& index)
{
    const IncidentLine incident = m_incidents.at(index.row());
    if (!incident.monitor)
        return;
    emit selectionWanted({incident.monitor});
    if (incident.alertId.isEmpty())
        emit pageWanted("checks");
    else
        emit incidentWanted(incident.alertId);
}

} // namespace qs
