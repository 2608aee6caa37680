#include "views/pages/queuespage.h"

#include "views/celldelegate.h"
#include "views/pages/tablepage.h"
#include "views/sparkline.h"
#include "views/tableview.h"
#include "views/theme.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLineEdit>

namespace qs {

namespace {

class SparklineDelegate : public CellDelegate
{
public:
    SparklineDelegate(const QHash<QString, QueueListModel::Entry>& entries, TableView* table)
        : CellDelegate(*static_cast<TableModel*>(table->model()), table), m_entries(entries)
    {
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        CellDelegate::paint(painter, option, index);
        const QueueListModel::Entry entry = m_entries.value(index.data(TableModel::KeyRole).toString());
        if (!entry.selection.stats())
            return;
        const Theme& theme = Theme::current();
        QRectF box = QRectF(option.rect).adjusted(8, 3, -8, -4);
        box.setWidth(std::min(box.width(), 320.0));
        // Qt draws a line of one pixel several times faster than a wider one.
        paintSparkline(*painter, box, entry.selection,
                       QPen(entry.health >= Health::Unknown ? theme.colorOf(entry.health) : theme.accent, 0));
    }

private:
    const QHash<QString, QueueListModel::Entry>& m_entries;
};

} // namespace

QueuesPage::QueuesPage(const Fleet& fleet)
    : m_fleet(fleet), m_sources(new QComboBox), m_table(new TableView("All queues"))
{
    m_sources->setObjectName("shownSources");
    m_sources->setAccessibleName("Sources to show");
    m_sources->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_table->holdOrderUnderPointer();
    m_table->limitColumnsTo(0.24);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->setItemDelegateForColumn(static_cast<int>(AllQueues().table.columns.size()) - 1,
                                      new SparklineDelegate(m_entries, m_table));

    auto* bar = new QHBoxLayout;
    bar->addWidget(m_sources);
    bar->addWidget(filterBox({m_table}), 1);
    bar->addWidget(plainLabel("Click a queue for its charts, or its failed jobs to see them.", TextStyle::Muted));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 6, 0, 0);
    layout->addLayout(bar);
    layout->addWidget(m_table, 1);
    setFocusProxy(m_table);

    connect(m_table, &TableView::clicked, this, &QueuesPage::open);
    connect(m_table, &TableView::activated, this, &QueuesPage::open);
    connect(m_sources, &QComboBox::activated, this, [this](int index) {
        if (index > 0)
            emit selectionWanted({m_fleet.monitors().at(index - 1)});
        showQueues();
        emit shownSourcesChanged();
    });
    connect(&fleet, &Fleet::updated, this, &QueuesPage::listSources);
    listSources();
}

bool QueuesPage::showsAllSources() const
{
    return m_sources->currentIndex() <= 0;
}

void QueuesPage::listSources()
{
    m_sources->setVisible(m_fleet.monitors().size() > 1);
    if (m_sources->count() == std::ssize(m_fleet.monitors()) + 1)
        return;
    m_sources->clear();
    m_sources->addItem("All sources");
    for (const SourceView* monitor : m_fleet.monitors())
        m_sources->addItem(oneLine(monitor->source().name));
}

void QueuesPage::display(const Selection&)
{
    showQueues();
}

void QueuesPage::showQueues()
{
    listSources();
    const int source = m_sources->currentIndex();
    AllQueues queues(source > 0 ? std::vector{m_fleet.monitors().at(source - 1)} : m_fleet.monitors());
    m_entries = std::move(queues.entries);
    m_table->setTable(std::move(queues.table));
}

void QueuesPage::open(const QModelIndex& index)
{
    const Selection selection = m_entries.value(index.data(TableModel::KeyRole).toString()).selection;
    if (!selection.monitor)
        return;
    emit selectionWanted(selection);
    const QueueStats* stats = selection.stats();
    const bool isOnFailed = m_table->model()->headerData(index.column(), Qt::Horizontal).toString() == u"Failed";
    if (isOnFailed && stats && stats->failed.ifKnown() > 0)
        emit jobsWanted({.table = stats->id.table, .queue = stats->id.name, .state = JobState::Failed});
    else
        emit pageWanted("charts");
}

} // namespace qs
