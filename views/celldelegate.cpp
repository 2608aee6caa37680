#include "views/celldelegate.h"

#include "models/presenters/tablemodel.h"
#include "views/theme.h"

#include <QPainter>

namespace qs {

static constexpr int cellPadding = 8;
static constexpr int cellIconSize = 14;
static constexpr int cellIconRoom = cellIconSize + 6;

void CellDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    const Theme& theme = Theme::current();
    const Cell cell = m_model.cell(index);
    if (option.state & QStyle::State_Selected)
        painter->fillRect(option.rect, theme.tinted(theme.accent, 0.2F));
    QRect box = option.rect.adjusted(cellPadding, 0, -cellPadding, 0);
    if (cell.health) {
        healthIcon(*cell.health).paint(painter, {box.left(), box.center().y() - 6, cellIconSize, cellIconSize});
        box.setLeft(box.left() + cellIconRoom);
    }
    QFont font = option.font;
    if (cell.isStale)
        font.setItalic(true);
    painter->setFont(font);
    painter->setPen(cell.isStale ? theme.muted : theme.text);
    // Laying text out is the dear part, so a text that surely fits is laid out once.
    QString text = cell.shownText();
    if (text.size() * option.fontMetrics.height() > box.width())
        text = option.fontMetrics.elidedText(text.left(box.width()), option.textElideMode, box.width());
    const int left = cell.number ? box.right() + 1 - option.fontMetrics.horizontalAdvance(text) : box.left();
    painter->drawText(left, box.top() + (box.height() - option.fontMetrics.height()) / 2 + option.fontMetrics.ascent(),
                      text);
}

QSize CellDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    const Cell cell = m_model.cell(index);
    return {option.fontMetrics.horizontalAdvance(cell.shownText().left(200)) + 2 * cellPadding +
                (cell.health ? cellIconRoom : 0),
            option.fontMetrics.height() + 8};
}

} // namespace qs
