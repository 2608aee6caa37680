#pragma once

#include "models/presenters/table.h"

#include <QAbstractTableModel>

namespace qs {

/// A Table, filtered and sorted. A cell is looked at only when it is shown, or sorted by.
class TableModel : public QAbstractTableModel
{
public:
    enum Role { KeyRole = Qt::UserRole };

    using QAbstractTableModel::QAbstractTableModel;

    /// These three announce new and removed rows only: Qt's views walk every cell that is said to have changed.
    /// With `keepsOrder` each row stays in its place, and new ones come last.
    void setTable(Table table, bool keepsOrder = false);
    void setFilter(const QString& text);
    /// A column of -1 gives the table's own order.
    void sortBy(int column, Qt::SortOrder order);
    void announceRows(int first, int last);

    const Table& table() const { return m_table; }
    const Row& row(int place) const { return m_table.rows[m_shown[place]]; }
    Cell cell(const QModelIndex& index) const { return row(index.row()).cell(index.column()); }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::vector<size_t> matching(const Table& table) const;
    std::vector<size_t> sorted(const Table& table) const;
    std::vector<size_t> inPresentOrder(const Table& table) const;
    void show(std::vector<size_t> shown, std::optional<Table> table = {});

    Table m_table;
    /// For each row on show, its place in the table.
    std::vector<size_t> m_shown;
    QString m_filter;
    int m_sortColumn = -1;
    Qt::SortOrder m_sortOrder = Qt::AscendingOrder;
};

} // namespace qs
