#include "views/pages/jobgroups.h"

#include "views/tableview.h"

#include <QStyledItemDelegate>

namespace qs {

namespace {

/// Errors often differ only after their first words.
class TwoLineDelegate : public QStyledItemDelegate
{
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        // The same margins as in the tables above and below it.
        QStyleOptionViewItem padded = option;
        padded.rect.adjust(5, 0, -5, 0);
        if (option.state & QStyle::State_Selected)
            option.widget->style()->drawPrimitive(QStyle::PE_PanelItemViewItem, &option, painter, option.widget);
        QStyledItemDelegate::paint(painter, padded, index);
    }

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        return {QStyledItemDelegate::sizeHint(option, index).width(), option.fontMetrics.height() * 2 + 10};
    }
};

} // namespace

JobGroups::JobGroups() : QSplitter(Qt::Vertical)
{
    for (const auto& [grouping, name] : {std::pair{JobGrouping::State, "Jobs by state"},
                                         {JobGrouping::Error, "Jobs by error"},
                                         {JobGrouping::Kind, "Jobs by kind"}}) {
        auto* view = new TableView(name);
        view->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        view->viewport()->setCursor(Qt::PointingHandCursor);
        if (grouping == JobGrouping::Error) {
            view->setWordWrap(true);
            view->setItemDelegate(new TwoLineDelegate(view));
        }
        const auto choose = [this, by = grouping](const QModelIndex& row) {
            emit chosen(by, row.data(TableModel::KeyRole).toString());
        };
        connect(view, &TableView::clicked, this, choose);
        connect(view, &TableView::activated, this, choose);
        addWidget(view);
        m_sections.push_back({grouping, view});
    }
    setHandleWidth(6);
    setSizes({3200, 4300, 2500});
}

void JobGroups::display(const JobMatches& matches, const JobFilter& filter)
{
    for (Section& section : m_sections) {
        const QString key = groupOf(filter, section.grouping);
        // The other groups stay beside the chosen one, so that one can go from group to group.
        if (key.isEmpty() || section.filter != withGroup(filter, section.grouping, {})) {
            section.view->setTable(jobGroupTable(matches, section.grouping));
            section.filter = filter;
        }
        if (key.isEmpty())
            section.view->clearSelection();
        else
            section.view->selectKey(key);
    }
}

void JobGroups::forget()
{
    for (Section& section : m_sections)
        section.filter.reset();
}

} // namespace qs
