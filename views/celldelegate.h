#pragma once

#include <QAbstractItemDelegate>
#include <QHash>
#include <QStaticText>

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
    /// Laying text out is the dear part of drawing it, and most texts come again.
    const QStaticText& laidOut(const QString& text, const QFont& font) const;

    const TableModel& m_model;
    mutable QHash<std::pair<QString, QFont>, QStaticText> m_texts;
};

} // namespace qs
