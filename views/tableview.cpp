#include "views/tableview.h"

#include "views/theme.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QPainter>
#include <QScopedValueRollback>
#include <QSortFilterProxyModel>

namespace qs {

namespace {

class DecoratedRows : public QSortFilterProxyModel
{
public:
    using QSortFilterProxyModel::QSortFilterProxyModel;

    QVariant data(const QModelIndex& index, int role) const override
    {
        if ((role == Qt::ForegroundRole || role == Qt::FontRole) && index.data(TableModel::StaleRole).toBool()) {
            QFont italic;
            italic.setItalic(true);
            return role == Qt::FontRole ? QVariant(italic) : QVariant(Theme::current().muted);
        }
        if (role != Qt::DecorationRole)
            return QSortFilterProxyModel::data(index, role);
        const QVariant health = index.data(TableModel::HealthRole);
        return health.isValid() ? healthIcon(static_cast<Health>(health.toInt())) : QVariant();
    }
};

} // namespace

TableView::TableView(const QString& name) : m_model(new TableModel(this)), m_proxy(new DecoratedRows(this))
{
    setObjectName(name);
    setAccessibleName(name);
    m_proxy->setSourceModel(m_model);
    m_proxy->setSortRole(TableModel::SortRole);
    m_proxy->setFilterKeyColumn(-1);
    m_proxy->setFilterCaseSensitivity(Qt::CaseInsensitive);
    setModel(m_proxy);
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setIconSize({14, 14});
    setSelectionMode(ExtendedSelection);
    header()->setSortIndicator(-1, Qt::AscendingOrder);
    header()->setSortIndicatorClearable(true);
    header()->setResizeContentsPrecision(50);
    setSortingEnabled(true);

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
    const QScopedValueRollback updating(m_updating, true);
    const QSet<QString> selected = selectedKeys();
    if (table.columns != m_model->table().columns)
        m_fittedWidths.assign(table.columns.size(), 0);
    // Rows that change places under the pointer cannot be clicked.
    const bool holdsOrder = m_holdsOrder && viewport()->underMouse();
    if (holdsOrder)
        table.keepOrderOf(m_model->table());
    if (m_proxy->dynamicSortFilter() == holdsOrder)
        m_proxy->setDynamicSortFilter(!holdsOrder);
    m_model->setTable(std::move(table));

    QItemSelection selection;
    for (int row = 0; row < m_proxy->rowCount() && !selected.isEmpty(); ++row) {
        const QModelIndex index = m_proxy->index(row, 0);
        if (!selected.contains(index.data(TableModel::KeyRole).toString()))
            continue;
        // Qt is slow with thousands of ranges, so neighbours share one.
        if (!selection.isEmpty() && selection.last().bottom() == row - 1)
            selection.last() = QItemSelectionRange(selection.last().topLeft(), index);
        else
            selection.select(index, index);
    }
    selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    fitColumns();
    viewport()->update();
}

/// Columns only grow, and only with their contents, so they neither jitter nor undo the user's dragging.
void TableView::fitColumns()
{
    int widest = fontMetrics().averageCharWidth() * 44;
    if (m_widestShare)
        widest = std::min(widest, qRound(width() * *m_widestShare));
    for (int column = 0; column + 1 < m_proxy->columnCount(); ++column) {
        const int wanted =
            std::clamp(sizeHintForColumn(column) + 6, std::min(widest, header()->sectionSizeHint(column)), widest);
        if (wanted > m_fittedWidths[column])
            setColumnWidth(column, m_fittedWidths[column] = wanted);
    }
}

void TableView::setFilter(const QString& text)
{
    m_proxy->setFilterFixedString(text.trimmed());
}

QString TableView::currentKey() const
{
    return selectionModel()->selectedRows().value(0).data(TableModel::KeyRole).toString();
}

Row TableView::currentRow() const
{
    const QModelIndex index = m_proxy->mapToSource(selectionModel()->selectedRows().value(0));
    return index.isValid() ? m_model->table().rows[index.row()] : Row();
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
    setCurrentIndex(m_proxy->match(m_proxy->index(0, 0), TableModel::KeyRole, key, 1, Qt::MatchExactly).value(0));
}

void TableView::copyRows() const
{
    QStringList lines{m_model->table().columns.join('\t')};
    for (int row = 0; row < m_proxy->rowCount(); ++row) {
        if (selectionModel()->hasSelection() && !selectionModel()->isRowSelected(row))
            continue;
        QStringList cells;
        for (int column = 0; column < m_proxy->columnCount(); ++column)
            cells << m_proxy->index(row, column).data().toString();
        lines << cells.join('\t');
    }
    QGuiApplication::clipboard()->setText(lines.join('\n'));
}

void TableView::resizeEvent(QResizeEvent* event)
{
    QTreeView::resizeEvent(event);
    if (m_widestShare)
        fitColumns();
}

void TableView::paintEvent(QPaintEvent* event)
{
    QTreeView::paintEvent(event);
    if (m_proxy->rowCount() > 0)
        return;
    QPainter painter(viewport());
    painter.setPen(Theme::current().muted);
    painter.drawText(viewport()->rect().adjusted(12, 0, -12, 0), Qt::AlignCenter | Qt::TextWordWrap,
                     m_model->rowCount() > 0 ? "Nothing matches the filter" : m_model->table().whenEmpty);
}

} // namespace qs
