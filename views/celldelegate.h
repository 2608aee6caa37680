#pragma once

#include <QAbstractItemDelegate>

namespace qs {

class TableModel;

/// Draws the cells of a TableModel by itself: through the style sheet, a screen of them takes longer than a frame.
class CellDelegate : public QAbstractItemDelegate
{
public:
    CellDelegate(const TableModel& model, QObject* parent) : QAbstractItemDelegate(parent), m_model(model) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    const TableModel& m_model;
};

} // namespace qs
