#include "views/incident/incidentlist.h"

#include "models/figures/format.h"
#include "views/incident/cards.h"

#include <QPainter>
#include <QScopedValueRollback>
#include <QStyledItemDelegate>
#include <QTextLayout>

namespace qs {

namespace {

enum IncidentRole { AlertIdRole = Qt::UserRole, HealthRole, StateRole, WhenRole };

class IncidentDelegate : public QStyledItemDelegate
{
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex&) const override
    {
        return {100, option.fontMetrics.height() * 3 + 24};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const Theme& theme = Theme::current();
        const bool isChosen = option.state.testFlag(QStyle::State_Selected);
        const QRectF box = QRectF(option.rect).adjusted(0.5, 0.5, -4.5, -5.5);
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(
            QPen(isChosen ? theme.accent : theme.border, option.state.testFlag(QStyle::State_HasFocus) ? 2 : 1));
        painter->setBrush(isChosen ? theme.tinted(theme.accent, 0.1F) : theme.surface);
        painter->drawRoundedRect(box, 8, 8);

        const int line = option.fontMetrics.height();
        QRectF row(box.left() + 10, box.top() + 8, box.width() - 20, line);
        const auto health = static_cast<Health>(index.data(HealthRole).toInt());
        paintHealth(*painter, {row.left(), row.center().y() - 6.5, 13, 13}, health);
        painter->setFont(scaledFont(option.font, 0.9, QFont::DemiBold));
        painter->setPen(theme.colorOf(health));
        const QString state = index.data(StateRole).toString();
        painter->drawText(row.adjusted(19, 0, 0, 0), Qt::AlignVCenter, state);
        const int room = qRound(row.width()) - 25 - painter->fontMetrics().horizontalAdvance(state);
        painter->setFont(scaledFont(option.font, 0.9));
        painter->setPen(theme.muted);
        painter->drawText(row, Qt::AlignRight | Qt::AlignVCenter,
                          painter->fontMetrics().elidedText(index.data(WhenRole).toString(), Qt::ElideRight, room));

        const QString text = index.data().toString();
        QTextLayout layout(text, option.font);
        layout.beginLayout();
        QTextLine first = layout.createLine();
        first.setLineWidth(row.width());
        const int cut = first.textLength();
        layout.endLayout();
        painter->setFont(option.font);
        painter->setPen(theme.text);
        row.translate(0, 2);
        for (const QString& part : {text.left(cut).trimmed(), text.mid(cut)}) {
            row.translate(0, line);
            painter->drawText(row, Qt::TextSingleLine,
                              option.fontMetrics.elidedText(part, Qt::ElideRight, qRound(row.width())));
        }
        painter->restore();
    }
};

} // namespace

IncidentList::IncidentList()
{
    setObjectName("incidentList");
    setAccessibleName("Incidents");
    setStyleSheet("QListWidget { background: transparent; border: 0; outline: 0; }");
    setItemDelegate(new IncidentDelegate(this));
    setUniformItemSizes(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollMode(ScrollPerPixel);
    const auto choose = [this](const QListWidgetItem* item) {
        if (item && !m_isUpdating)
            emit chosen(item->data(AlertIdRole).toString());
    };
    connect(this, &QListWidget::currentItemChanged, this, choose);
    connect(this, &QListWidget::itemClicked, this, choose);
}

void IncidentList::display(const std::vector<AlertGroup>& incidents, std::optional<size_t> chosen, Instant now,
                           bool isLive)
{
    const QScopedValueRollback updating(m_isUpdating, true);
    while (count() > std::ssize(incidents))
        delete takeItem(count() - 1);
    for (int row = 0; row < std::ssize(incidents); ++row) {
        const AlertGroup& incident = incidents[static_cast<size_t>(row)];
        if (row == count())
            addItem(QString());
        QListWidgetItem& entry = *item(row);
        const QString state = incident.state(isLive);
        const QString length = formatDuration(std::max<Seconds>(incident.endedAt.value_or(now) - incident.since, 0s));
        const QString when = say("%1 · %2", formatClock(incident.since).chopped(3), length);
        const QString headline = oneLine(incident.headline());
        entry.setText(headline);
        entry.setData(AlertIdRole, incident.root().id());
        entry.setData(HealthRole, static_cast<int>(incident.badge(isLive)));
        entry.setData(StateRole, state);
        entry.setData(WhenRole, when);
        entry.setData(Qt::AccessibleTextRole, say("%1, %2: %3", state, when, headline));
    }
    if (const int row = chosen ? static_cast<int>(*chosen) : -1; row != currentRow())
        setCurrentRow(row);
}

} // namespace qs
