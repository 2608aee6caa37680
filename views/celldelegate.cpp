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
    // No letter is narrower than a pixel.
    const QString whole = cell.shownText().left(std::max(box.width(), 1));
    QStaticText text = laidOut(whole, font);
    if (text.size().width() > box.width())
        text = laidOut(QFontMetrics(font).elidedText(whole, option.textElideMode, box.width()), font);
    painter->drawStaticText(cell.number ? box.right() + 1 - qRound(text.size().width()) : box.left(),
                            box.top() + (box.height() - option.fontMetrics.height()) / 2, text);
}

const QStaticText& CellDelegate::laidOut(const QString& text, const QFont& font) const
{
    constexpr qsizetype mostKept = 2000;
    if (m_texts.size() > mostKept)
        m_texts.clear();
    QStaticText& kept = m_texts[{text, font}];
    if (kept.text() != text) {
        kept.setTextFormat(Qt::PlainText);
        kept.setText(text);
        kept.prepare({}, font);
    }
    return kept;
}

QSize CellDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    const Cell cell = m_model.cell(index);
    return {option.fontMetrics.horizontalAdvance(cell.shownText().left(200)) + 2 * cellPadding +
                (cell.health ? cellIconRoom : 0),
            option.fontMetrics.height() + 8};
}

} // namespace qs
