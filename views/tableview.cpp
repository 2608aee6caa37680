#include "views/tableview.h"

#include "views/celldelegate.h"
#include "views/theme.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>

namespace qs {

TableView::TableView(const QString& name) : m_model(new TableModel(this))
{
    setObjectName(name);
    setAccessibleName(name);
    setModel(m_model);
    setItemDelegate(new CellDelegate(*m_model, this));
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setSelectionMode(ExtendedSelection);
    header()->setSortIndicator(-1, Qt::AscendingOrder);
    header()->setSortIndicatorClearable(true);
    header()->setResizeContentsPrecision(50);
    setSortingEnabled(true);
    connect(header(), &QHeaderView::sortIndicatorChanged, this,
            [this](int column, Qt::SortOrder order) { rearrange([&] { m_model->sortBy(column, order); }); });
    connect(verticalScrollBar(), &QScrollBar::valueChanged, this, &TableView::fitColumns);

    auto* copy = addAction("Copy", QKeySequence::Copy, this, &TableView::copyRows);
    copy->setShortcutContext(Qt::WidgetShortcut);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
        if (!m_updating)
            emit currentKeyChanged();
    });
}

void TableView::setTable(Table table)
{
    if (table.columns != m_model->table().columns)
        m_fittedWidths.assign(table.columns.size(), 0);
    // Rows that change places under the pointer cannot be clicked.
    rearrange([&] { m_model->setTable(std::move(table), m_holdsOrder && viewport()->underMouse()); });
}

void TableView::setFilter(const QString& text)
{
    const QSet<QString> selected = selectedKeys();
    rearrange([&] { m_model->setFilter(text.trimmed()); });
    if (selectedKeys() != selected)
        emit currentKeyChanged();
}

void TableView::rearrange(const std::function<void()>& change)
{
    const QScopedValueRollback updating(m_updating, true);
    const QSet<QString> selected = selectedKeys();
    const QVariant current = currentIndex().data(TableModel::KeyRole);
    const int currentColumn = currentIndex().column();
    // Following a row must not scroll the table away from where the user is reading.
    setAutoScroll(false);
    change();

    QItemSelection selection;
    const QString currentKey = current.toString();
    for (int row = 0; row < m_model->rowCount() && (current.isValid() || !selected.isEmpty()); ++row) {
        const QString& key = m_model->row(row).key;
        if (current.isValid() && key == currentKey && row != currentIndex().row())
            selectionModel()->setCurrentIndex(m_model->index(row, currentColumn), QItemSelectionModel::NoUpdate);
        if (!selected.contains(key))
            continue;
        // Qt is slow with thousands of ranges, so neighbours share one.
        const QModelIndex index = m_model->index(row, 0);
        if (!selection.isEmpty() && selection.last().bottom() == row - 1)
            selection.last() = QItemSelectionRange(selection.last().topLeft(), index);
        else
            selection.select(index, index);
    }
    selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    setAutoScroll(true);
    const auto [first, last] = rowsInView();
    m_model->announceRows(first, last);
    fitColumns();
    viewport()->update();
}

std::pair<int, int> TableView::rowsInView() const
{
    const int first = std::max(indexAt({0, 0}).row(), 0);
    // A table that is not on show yet does not know its height.
    const int rows = isVisible() ? viewport()->height() / fontMetrics().height() : 50;
    return {first, std::min(first + rows, m_model->rowCount() - 1)};
}

/// Columns only grow, and only with their contents, so they neither jitter nor undo the user's dragging.
void TableView::fitColumns()
{
    int widest = fontMetrics().averageCharWidth() * 44;
    if (m_widestShare)
        widest = std::min(widest, qRound(width() * *m_widestShare));
    const auto [first, last] = rowsInView();
    for (int column = 0; column + 1 < m_model->columnCount(); ++column) {
        // Only the longest text is measured, with a margin for one that is shorter but wider.
        QModelIndex longest;
        qsizetype most = -1;
        for (int row = first; row <= last; ++row) {
            const Cell cell = m_model->row(row).cell(column);
            if (const qsizetype length = cell.shownText().size() + (cell.health ? 3 : 0); length > most)
                std::tie(most, longest) = std::tuple(length, m_model->index(row, column));
        }
        const int measured = longest.isValid() ? sizeHintForIndex(longest).width() * 108 / 100 : 0;
        // The header's own hint keeps room for a sort arrow, which only one column has.
        const int title = column == header()->sortIndicatorSection()
                              ? header()->sectionSizeHint(column)
                              : header()->fontMetrics().horizontalAdvance(m_model->table().columns[column]) + 24;
        const int wanted = std::min(std::max(measured, title), widest);
        if (wanted > m_fittedWidths[column])
            setColumnWidth(column, m_fittedWidths[column] = wanted);
    }
}

QString TableView::currentKey() const
{
    return selectionModel()->selectedRows().value(0).data(TableModel::KeyRole).toString();
}

Row TableView::currentRow() const
{
    const QModelIndex index = selectionModel()->selectedRows().value(0);
    return index.isValid() ? m_model->row(index.row()) : Row();
}

QSet<QString> TableView::selectedKeys() const
{
    QSet<QString> keys;
    for (const QModelIndex& row : selectionModel()->selectedRows())
        keys << row.data(TableModel::KeyRole).toString();
    return keys;
}

void TableView::selectKey(const QString& key)
{
    setCurrentIndex(m_model->match(m_model->index(0, 0), TableModel::KeyRole, key, 1, Qt::MatchExactly).value(0));
}

void TableView::copyRows() const
{
    QStringList lines{m_model->table().columns.join('\t')};
    for (int row = 0; row < m_model->rowCount(); ++row) {
        if (selectionModel()->hasSelection() && !selectionModel()->isRowSelected(row))
            continue;
        QStringList cells;
        for (int column = 0; column < m_model->columnCount(); ++column)
            cells << m_model->index(row, column).data().toString();
        lines << cells.join('\t');
    }
    QGuiApplication::clipboard()->setText(lines.join('\n'));
}

void TableView::resizeEvent(QResizeEvent* event)
{
    QTreeView::resizeEvent(event);
    fitColumns();
}

void TableView::paintEvent(QPaintEvent* event)
{
    QTreeView::paintEvent(event);
    if (m_model->rowCount() > 0)
        return;
    QPainter painter(viewport());
    painter.setPen(Theme::current().muted);
    painter.drawText(viewport()->rect().adjusted(12, 0, -12, 0), Qt::AlignCenter | Qt::TextWordWrap,
                     !m_model->table().rows.empty() ? "Nothing matches the filter" : m_model->table().whenEmpty);
}

} // namespace qs
