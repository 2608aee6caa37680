#include "models/presenters/table.h"

namespace qs {

QString Table::toText() const
{
    if (rows.empty())
        return {};
    QStringList lines(std::ssize(rows) + 1);
    for (qsizetype column = 0; column < columns.size(); ++column) {
        QStringList cells{columns[column].toUpper()};
        for (const Row& row : rows)
            cells << oneLine(row.cells[column].text);
        qsizetype width = 0;
        for (const QString& cell : std::as_const(cells))
            width = std::max(width, cell.size());
        const bool isFigure = rows.front().cells[column].number.has_value();
        for (qsizetype line = 0; line < lines.size(); ++line)
            lines[line] += "  " + (isFigure ? cells[line].rightJustified(width) : cells[line].leftJustified(width));
    }
    for (QString& line : lines) {
        while (line.endsWith(' '))
            line.chop(1);
    }
    return lines.join('\n') + '\n';
}

void Table::removeColumn(const QString& title)
{
    const qsizetype column = columns.indexOf(title);
    if (column < 0)
        return;
    columns.removeAt(column);
    for (Row& row : rows)
        row.cells.erase(row.cells.begin() + column);
}

void Table::keepOrderOf(const Table& earlier)
{
    QHash<QString, qsizetype> places;
    for (const Row& row : earlier.rows)
        places.insert(row.key, places.size());
    std::ranges::stable_sort(rows, {}, [&](const Row& row) { return places.value(row.key, places.size()); });
}

void TableModel::setTable(Table table)
{
    if (table.columns != m_table.columns) {
        beginResetModel();
        m_table = std::move(table);
        endResetModel();
        return;
    }
    // No reset at each poll: it would throw away the scroll position.
    const int before = rowCount();
    const int after = static_cast<int>(table.rows.size());
    if (after > before)
        beginInsertRows({}, before, after - 1);
    else if (after < before)
        beginRemoveRows({}, after, before - 1);
    m_table = std::move(table);
    if (after > before)
        endInsertRows();
    else if (after < before)
        endRemoveRows();
    if (after > 0)
        emit dataChanged(index(0, 0), index(after - 1, columnCount() - 1));
}

int TableModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_table.rows.size());
}

int TableModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_table.columns.size());
}

QVariant TableModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const Row& row = m_table.rows[index.row()];
    const Cell& cell = row.cells[index.column()];
    switch (role) {
    case Qt::DisplayRole:
        return oneLine(cell.text);
    case Qt::ToolTipRole:
        return plainTooltip(cell.tip.isEmpty() ? cell.text : cell.tip);
    case Qt::TextAlignmentRole:
        return (Qt::AlignVCenter | (cell.number ? Qt::AlignRight : Qt::AlignLeft)).toInt();
    case SortRole:
        if (cell.health)
            return static_cast<int>(*cell.health);
        return cell.number ? QVariant(*cell.number) : QVariant(cell.text);
    case KeyRole:
        return row.key;
    case StaleRole:
        return cell.isStale;
    case HealthRole:
        return cell.health ? QVariant(static_cast<int>(*cell.health)) : QVariant();
    default:
        return {};
    }
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount())
        return {};
    if (role == Qt::TextAlignmentRole)
        return m_table.rows.empty() ? (Qt::AlignVCenter | Qt::AlignLeft).toInt() : data(index(0, section), role);
    return role == Qt::DisplayRole ? m_table.columns[section] : QVariant();
}

QString plainTooltip(const QString& text)
{
    return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

} // namespace qs
