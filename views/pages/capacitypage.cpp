#include "views/pages/capacitypage.h"

#include "models/presenters/capacity.h"
#include "views/elidedlabel.h"
#include "views/figuretile.h"
#include "views/pages/runningjobspane.h"
#include "views/tableview.h"

#include <QBoxLayout>
#include <QDoubleSpinBox>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QSlider>
#include <QSplitter>

#include <cmath>

namespace qs {

CapacityPage::CapacityPage()
    : m_title(new ElidedLabel(TextStyle::Heading)), m_units(new QDoubleSpinBox), m_slider(new QSlider(Qt::Horizontal)),
      m_clearing(new ElidedLabel(TextStyle::Heading, 2)), m_caveat(new ElidedLabel(TextStyle::Muted, 2)),
      m_queues(new TableView("Capacity of each queue")), m_running(new RunningJobsPane)
{
    m_title->setObjectName("capacityQueue");
    auto* tiles = new QHBoxLayout;
    for (const FigureCard& card : capacityCards({}, nullptr)) {
        FigureTile* tile = m_tiles.emplace_back(new FigureTile(2.4));
        tile->setObjectName("capacity " + card.title);
        tile->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        tiles->addWidget(tile, 1);
        connect(tile, &FigureTile::clicked, this, [this, tile] { emit pageWanted(tile->card().page); });
    }

    auto* lists = new QSplitter;
    lists->setHandleWidth(10);
    lists->setChildrenCollapsible(false);
    lists->addWidget(m_queues);
    lists->addWidget(m_running);
    lists->setSizes({4600, 5400});

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 6, 0, 0);
    layout->addWidget(m_title);
    layout->addLayout(tiles);
    layout->addWidget(buildWhatIf());
    layout->addWidget(lists, 1);

    setFocusProxy(m_queues);
    connect(m_running, &RunningJobsPane::jobsWanted, this, &CapacityPage::jobsWanted);
    connect(m_queues, &TableView::currentKeyChanged, this, [this] {
        if (m_isDisplaying || !m_selection.monitor)
            return;
        for (const QueueId& queue : m_selection.monitor->queues()) {
            if (capacityRowKey(queue) == m_queues->currentKey() && queue != m_selection.queue)
                return emit selectionWanted({m_selection.monitor, queue});
        }
    });
}

QWidget* CapacityPage::buildWhatIf()
{
    m_units->setObjectName("capacityUnits");
    m_units->setAccessibleName("Number of workers to try");
    m_units->findChild<QLineEdit*>()->setAccessibleName(m_units->accessibleName());
    m_units->setMinimumWidth(170);
    m_slider->setAccessibleName("Number of workers to try");
    m_clearing->setObjectName("clearing");
    m_caveat->setObjectName("clearingCaveat");
    connect(m_units, &QDoubleSpinBox::valueChanged, this, [this] {
        m_hasChosenUnits = true;
        showClearing();
    });
    connect(m_slider, &QSlider::valueChanged, this,
            [this](int steps) { m_units->setValue(steps * m_units->singleStep()); });

    auto* card = new QWidget;
    auto* layout = new QGridLayout(card);
    layout->addWidget(plainLabel("What if it had"), 0, 0);
    layout->addWidget(m_units, 0, 1);
    layout->addWidget(m_slider, 1, 0, 1, 2);
    layout->setColumnMinimumWidth(2, 12);
    layout->addWidget(m_clearing, 0, 3);
    layout->addWidget(m_caveat, 1, 3);
    layout->setColumnStretch(3, 1);
    return card;
}

bool CapacityPage::isLoading() const
{
    return m_running->isLoading();
}

void CapacityPage::display(const Selection& selection)
{
    const QScopedValueRollback displaying(m_isDisplaying, true);
    m_hasChosenUnits = std::exchange(m_selection, selection) == selection && m_hasChosenUnits;
    SourceView& monitor = *selection.monitor;
    const Sample& sample = monitor.latest();
    const std::vector<Capacity> capacities = capacitiesOf(monitor.history(), monitor.interval());
    Table table = capacityTable(sample, capacities);
    if (!monitor.isLive())
        table = {table.columns, {}, "Not connected"};

    // With no queue selected, it shows the one that most needs a look.
    const QString key = selection.queue      ? capacityRowKey(*selection.queue)
                        : table.rows.empty() ? QString()
                                             : table.rows.front().key;
    const auto queue =
        std::ranges::find(sample.queues, key, [](const QueueStats& each) { return capacityRowKey(each.id); });
    const bool isShown = monitor.isLive() && queue != sample.queues.end();
    m_capacity = isShown ? capacities[static_cast<size_t>(queue - sample.queues.begin())] : Capacity();
    if (!isShown)
        m_capacity.workload =
            Reading<Workload>::unavailable(monitor.isLive() ? "there is no such queue now" : "it is not connected");
    m_queues->setTable(std::move(table));
    if (m_queues->currentKey() != key)
        m_queues->selectKey(key);
    m_title->setFullText(isShown ? sample.labelOf(queue->id) : selection.queue.value_or(QueueId()).name);
    const std::vector<FigureCard> cards = capacityCards(m_capacity, isShown ? &*queue : nullptr);
    for (size_t i = 0; i < cards.size(); ++i)
        m_tiles[i]->display(cards[i], {});
    offerUnits();
    showClearing();
    m_running->display(monitor, capacities);
}

void CapacityPage::offerUnits()
{
    const bool canTry = m_capacity.workload.isKnown();
    m_units->setEnabled(canTry);
    m_slider->setEnabled(canTry);
    const Workload load = m_capacity.workload.valueOr({});
    const bool isInSlots = load.unit == Workload::Slots;
    const double step = isInSlots ? 1 : 0.25;
    if (m_hasChosenUnits && (!canTry || m_units->singleStep() == step))
        return;
    m_hasChosenUnits = false;
    const QSignalBlocker quietBox(m_units);
    const QSignalBlocker quietSlider(m_slider);
    const double present = presentUnits(m_capacity).value_or(std::floor(load.unitsToClearIn(10min)) + 1);
    m_units->setDecimals(isInSlots ? 0 : 2);
    m_units->setSingleStep(step);
    m_units->setRange(step, 1e6);
    m_units->setValue(present);
    const double most = std::max({present * 4, load.unitsToClearIn(10min) * 2, 8.0});
    m_slider->setRange(1, qRound(std::min(most, 1e6) / step));
}

void CapacityPage::showClearing()
{
    const QSignalBlocker quiet(m_slider);
    const QString unit = m_units->singleStep() < 1 ? "× the workers" : m_units->value() == 1 ? " slot" : " slots";
    if (m_units->suffix() != unit)
        m_units->setSuffix(unit);
    m_slider->setValue(qRound(m_units->value() / m_units->singleStep()));
    m_clearing->setFullText(clearingSentence(m_capacity, m_units->value()));
    m_caveat->setFullText(clearingCaveat(m_capacity));
}

} // namespace qs
