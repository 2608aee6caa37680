#include "models/presenters/tablemodel.h"

namespace qs {

std::vector<size_t> TableModel::matching(const Table& table) const
{
    const auto matches = [&](const Cell& cell) { return cell.text.contains(m_filter, Qt::CaseInsensitive); };
    std::vector<size_t> rows;
    for (size_t row = 0; row < table.rows.size(); ++row) {
        if (m_filter.isEmpty() || std::ranges::any_of(table.rows[row].cells, matches))
            rows.push_back(row);
    }
    return rows;
}

std::vector<size_t> TableModel::sorted(const Table& table) const
{
    std::vector<size_t> rows = matching(table);
    if (m_sortColumn < 0 || m_sortColumn >= table.columns.size())
        return rows;
    std::vector<std::pair<std::optional<double>, QString>> keys(table.rows.size());
    for (const size_t row : rows) {
        const Cell cell = table.rows[row].cell(m_sortColumn);
        if (cell.health)
            keys[row].first = static_cast<int>(*cell.health);
        else
            keys[row] = {cell.number, cell.number ? QString() : cell.text};
    }
    std::ranges::stable_sort(rows, [&](size_t a, size_t b) {
        return m_sortOrder == Qt::AscendingOrder ? keys[a] < keys[b] : keys[b] < keys[a];
    });
    return rows;
}

std::vector<size_t> TableModel::inPresentOrder(const Table& table) const
{
    QHash<QString, int> present;
    for (int place = 0; place < rowCount(); ++place)
        present.insert(row(place).key, place);
    std::vector<int> places;
    places.reserve(table.rows.size());
    for (const Row& each : table.rows)
        places.push_back(present.value(each.key, rowCount()));
    std::vector<size_t> rows = matching(table);
    std::ranges::stable_sort(rows, {}, [&](size_t each) { return places[each]; });
    return rows;
}

void TableModel::setTable(Table table, bool keepsOrder)
{
    std::vector<size_t> shown = keepsOrder ? inPresentOrder(table) : sorted(table);
    if (table.columns == m_table.columns)
        return show(std::move(shown), std::move(table));
    beginResetModel();
    m_table = std::move(table);
    m_shown = std::move(shown);
    endResetModel();
}

void TableModel::setFilter(const QString& text)
{
    m_filter = text;
    show(sorted(m_table));
}

void TableModel::sortBy(int column, Qt::SortOrder order)
{
    m_sortColumn = column;
    m_sortOrder = order;
    show(sorted(m_table));
}

/// With no reset, which would throw away the scroll position.
void TableModel::show(std::vector<size_t> shown, std::optional<Table> table)
{
    const int before = rowCount();
    const int after = static_cast<int>(shown.size());
    if (after < before) {
        beginRemoveRows({}, after, before - 1);
        m_shown.resize(after);
        endRemoveRows();
    }
    m_shown.assign(shown.begin(), shown.begin() + std::min(before, after));
    if (table)
        m_table = std::move(*table);
    if (after > before) {
        beginInsertRows({}, before, after - 1);
        m_shown = std::move(shown);
        endInsertRows();
    }
}

void TableModel::announceRows(int first, int last)
{
    if (first <= last && columnCount() > 0)
        emit dataChanged(index(first, 0), index(last, columnCount() - 1));
}

int TableModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_shown.size());
}

int TableModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_table.columns.size());
}

QVariant TableModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    switch (role) {
    case Qt::DisplayRole:
        return cell(index).shownText();
    case Qt::ToolTipRole: {
        const Cell shown = cell(index);
        return plainTooltip(shown.tip.isEmpty() ? shown.text : shown.tip);
    }
    case Qt::TextAlignmentRole:
        return (Qt::AlignVCenter | (cell(index).number ? Qt::AlignRight : Qt::AlignLeft)).toInt();
    case KeyRole:
        return row(index.row()).key;
    default:
        return {};
    }
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount())
        return {};
    if (role == Qt::TextAlignmentRole)
        return m_shown.empty() ? (Qt::AlignVCenter | Qt::AlignLeft).toInt() : data(index(0, section), role);
    return role == Qt::DisplayRole ? m_table.columns[section] : QVariant();
}

} // namespace qs
