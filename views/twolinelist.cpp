#include "views/twolinelist.h"

#include "models/presenters/table.h"
#include "views/theme.h"

#include <QPainter>
#include <QStyledItemDelegate>

namespace qs {

namespace {

class TitleAndDetailDelegate : public QStyledItemDelegate
{
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex&) const override
    {
        return {100, option.fontMetrics.height() * 2 + 12};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const Theme& theme = Theme::current();
        painter->save();
        if (option.state & (QStyle::State_Selected | QStyle::State_MouseOver)) {
            painter->setRenderHint(QPainter::Antialiasing);
            painter->setPen(Qt::NoPen);
            painter->setBrush(theme.tinted(theme.accent, option.state & QStyle::State_Selected ? 0.2F : 0.08F));
            painter->drawRoundedRect(option.rect, 5, 5);
        }
        QRect line = option.rect.adjusted(30, 6, -8, 0);
        line.setHeight(option.fontMetrics.height());
        index.data(Qt::DecorationRole).value<QIcon>().paint(painter, {line.left() - 22, line.center().y() - 6, 14, 14});
        for (const int role : {Qt::DisplayRole, Qt::UserRole}) {
            painter->setPen(role == Qt::DisplayRole ? theme.text : theme.muted);
            painter->drawText(line, Qt::AlignVCenter,
                              option.fontMetrics.elidedText(index.data(role).toString(), Qt::ElideRight, line.width()));
            line.translate(0, line.height());
        }
        painter->restore();
    }
};

} // namespace

TwoLineList::TwoLineList(const QString& name)
{
    setObjectName(name);
    setAccessibleName(name);
    setItemDelegate(new TitleAndDetailDelegate(this));
    setUniformItemSizes(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setProperty("twoLines", true);
    viewport()->setAttribute(Qt::WA_Hover);
}

void TwoLineList::setLines(const std::vector<Line>& lines, const QString& whenEmpty)
{
    m_whenEmpty = whenEmpty;
    while (count() > std::ssize(lines))
        delete takeItem(count() - 1);
    for (int row = 0; row < std::ssize(lines); ++row) {
        if (row == count())
            addItem(QString());
        const Line& line = lines[row];
        QListWidgetItem& shown = *item(row);
        shown.setText(line.title);
        shown.setData(Qt::UserRole, line.detail);
        shown.setData(Qt::AccessibleTextRole, say("%1; %2", line.title, line.detail));
        shown.setToolTip(plainTooltip(line.title + '\n' + line.detail));
        shown.setIcon(line.health ? healthIcon(*line.health) : QIcon());
    }
    viewport()->update();
}

void TwoLineList::paintEvent(QPaintEvent* event)
{
    QListWidget::paintEvent(event);
    if (count() > 0)
        return;
    QPainter painter(viewport());
    painter.setPen(Theme::current().muted);
    painter.drawText(viewport()->rect(), Qt::AlignCenter | Qt::TextWordWrap, m_whenEmpty);
}

} // namespace qs
