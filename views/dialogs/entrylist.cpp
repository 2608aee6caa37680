#include "views/dialogs/entrylist.h"

#include "models/figures/format.h"
#include "views/dialogs/dialogparts.h"
#include "views/elidedlabel.h"

#include <QBoxLayout>
#include <QEvent>

namespace qs {

static QWidget* entryRow(const EntryList::Entry& entry)
{
    auto* name = new ElidedLabel(TextStyle::Body);
    QFont bold = name->font();
    bold.setBold(true);
    name->setFont(bold);
    name->setFullText(entry.name);
    QLabel* state = resultLabel(entry.stateName, 1);
    auto* texts = new QVBoxLayout;
    texts->setSpacing(1);
    texts->addWidget(name);
    texts->addWidget(hintLabel(oneLine(entry.detail)));
    texts->addWidget(state);

    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins(0, 4, 0, 4);
    layout->addLayout(texts, 1);
    state->hide();
    for (const EntryList::Command& command : entry.commands) {
        QPushButton* button = sideButton(command.label, QString(command.label).remove(u'…') + ' ' + entry.name);
        button->setAccessibleName(button->objectName());
        QObject::connect(button, &QPushButton::clicked, row, command.run);
        layout->addWidget(button, 0, Qt::AlignTop);
    }
    return row;
}

EntryList::EntryList()
{
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

void EntryList::setEntries(const std::vector<Entry>& entries)
{
    auto* rows = new QWidget;
    auto* layout = new QVBoxLayout(rows);
    layout->setContentsMargins(0, 0, 0, 0);
    for (const Entry& entry : entries)
        layout->addWidget(entryRow(entry));
    setWidget(rows);
}

bool EntryList::eventFilter(QObject* watched, QEvent* event)
{
    constexpr int tallest = 440;
    if (watched == widget() && (event->type() == QEvent::LayoutRequest || event->type() == QEvent::Resize))
        setFixedHeight(std::clamp(widget()->heightForWidth(widget()->width()), 0, tallest));
    return QScrollArea::eventFilter(watched, event);
}

} // namespace qs
