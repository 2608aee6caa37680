#include "views/queuelist.h"

#include "models/presenters/staleness.h"
#include "views/sparkline.h"
#include "views/theme.h"

#include <QLineEdit>
#include <QListView>
#include <QPainter>
#include <QScopedValueRollback>
#include <QStyledItemDelegate>
#include <QVBoxLayout>

namespace qs {

namespace {

class QueueDelegate : public QStyledItemDelegate
{
public:
    explicit QueueDelegate(QueueListModel* model) : QStyledItemDelegate(model), m_model(model) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex&) const override
    {
        return {200, option.fontMetrics.height() * 2 + 14};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const Theme& theme = Theme::current();
        const QueueListModel::Entry& entry = m_model->entry(index);
        const bool isOld = entry.isStale();
        const bool isQueue = entry.selection.queue.has_value();
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        if (option.state & QStyle::State_Selected) {
            painter->setPen(option.state & QStyle::State_HasFocus ? theme.accent : Qt::transparent);
            painter->setBrush(theme.tinted(theme.accent, 0.16F));
            painter->drawRoundedRect(QRectF(option.rect).adjusted(0.5, 1.5, -0.5, -1.5), 6, 6);
        }

        const int line = option.fontMetrics.height();
        const QRect body = option.rect.adjusted(isQueue ? 38 : 28, 7, -8, -7);
        paintHealth(*painter, QRectF(body.left() - 22, body.top() + (line - 14) / 2.0, 14, 14), entry.health);

        const int figures = isQueue ? option.fontMetrics.horizontalAdvance("≥888,888") : 0;
        const int sparkline = isQueue ? body.width() / 5 : 0;
        const auto write = [&](const QString& left, const QString& right, int top, int reserved) {
            const QRect row(body.left(), top, body.width(), line);
            painter->drawText(row, Qt::AlignRight | Qt::AlignVCenter, right);
            painter->drawText(row, Qt::AlignLeft | Qt::AlignVCenter,
                              painter->fontMetrics().elidedText(left, Qt::ElideMiddle, row.width() - reserved));
        };
        QFont font = option.font;
        font.setWeight(isQueue ? QFont::Medium : QFont::Bold);
        font.setItalic(isOld);
        painter->setFont(font);
        painter->setPen(isOld ? theme.muted : theme.text);
        const QString depth = markedIfStale(entry.depth(), isOld);
        write(entry.title, depth, body.top(), painter->fontMetrics().horizontalAdvance(depth) + 8);
        font.setWeight(QFont::Normal);
        font.setPointSizeF(font.pointSizeF() * 0.9);
        painter->setFont(font);
        painter->setPen(theme.muted);
        write(entry.subtitle(), entry.age(), body.top() + line, figures + sparkline);

        if (isQueue && entry.selection.monitor) {
            paintSparkline(*painter,
                           QRectF(body.right() - figures - sparkline + 6, body.top() + line, sparkline, line - 3),
                           entry.selection,
                           QPen(entry.health >= Health::Unknown ? theme.colorOf(entry.health) : theme.accent, 1.3));
        }
        painter->restore();
    }

private:
    QueueListModel* m_model;
};

} // namespace

QueueList::QueueList(const Fleet& fleet) : m_model(new QueueListModel(fleet, this)), m_view(new QListView)
{
    auto* filter = new QLineEdit;
    filter->setPlaceholderText("Filter queues");
    filter->setAccessibleName("Filter queues");
    filter->setClearButtonEnabled(true);
    connect(filter, &QLineEdit::textChanged, m_model, &QueueListModel::setFilter);

    m_view->setObjectName("queueList");
    m_view->setAccessibleName("Sources and queues");
    m_view->setModel(m_model);
    m_view->setItemDelegate(new QueueDelegate(m_model));
    m_view->setUniformItemSizes(true);
    m_view->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 6, 0, 0);
    layout->addWidget(filter);
    QLabel* legend = plainLabel("Jobs ready, and the oldest one's wait", TextStyle::Muted);
    legend->setAlignment(Qt::AlignRight);
    layout->addWidget(legend);
    layout->addWidget(m_view);

    connect(m_view->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& chosen) {
                if (!m_selecting && !chosen.isEmpty())
                    pick(m_model->entry(chosen.indexes().first()).selection);
            });
    connect(m_model, &QAbstractItemModel::modelReset, this, &QueueList::restoreSelection);
    connect(m_model, &QueueListModel::refreshed, this, [this] {
        m_view->viewport()->update();
        if (!m_pickedByUser)
            restoreSelection();
    });
    connect(&fleet, &Fleet::updated, m_view->viewport(), qOverload<>(&QWidget::update));
    restoreSelection();
}

void QueueList::enterEvent(QEnterEvent*)
{
    m_model->holdOrder(true);
}

void QueueList::leaveEvent(QEvent*)
{
    m_model->holdOrder(false);
}

void QueueList::pick(const Selection& selection)
{
    m_pickedByUser = true;
    select(selection);
}

void QueueList::restoreSelection()
{
    // Its source was removed.
    if (!m_selection.monitor)
        m_pickedByUser = false;
    if (m_model->rowCount() == 0) {
        if (!m_selection.monitor)
            emit selectionChanged();
        return;
    }
    if (const Selection wanted = m_pickedByUser ? m_selection : m_model->lead(); wanted.monitor)
        select(wanted);
}

void QueueList::select(Selection selection)
{
    const QScopedValueRollback selecting(m_selecting, true);
    // Keeping the selection must not scroll the list away from where the user is reading.
    m_view->setAutoScroll(false);
    m_view->setCurrentIndex(m_model->indexOf(selection));
    m_view->setAutoScroll(true);
    if (selection != m_selection) {
        m_selection = std::move(selection);
        emit selectionChanged();
    }
}

} // namespace qs
