#include "views/pages/tablepage.h"

#include "models/figures/bounds.h"
#include "views/actionbar.h"
#include "views/tableview.h"

#include <QBoxLayout>
#include <QFontDatabase>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QScrollBar>
#include <QSplitter>

namespace qs {

QLineEdit* filterBox(const std::vector<TableView*>& tables)
{
    auto* filter = new QLineEdit;
    filter->setObjectName("filter " + tables.front()->objectName());
    filter->setPlaceholderText("Filter");
    filter->setAccessibleName("Filter");
    filter->setClearButtonEnabled(true);
    for (TableView* table : tables)
        QObject::connect(filter, &QLineEdit::textChanged, table, &TableView::setFilter);
    return filter;
}

QPlainTextEdit* textPane(const QString& name, const QString& hint)
{
    auto* pane = new QPlainTextEdit;
    pane->setObjectName(name);
    pane->setAccessibleName(name);
    pane->setReadOnly(true);
    pane->setTabChangesFocus(true);
    pane->setPlaceholderText(hint);
    pane->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    return pane;
}

void setPaneText(QPlainTextEdit& pane, const QString& text)
{
    if (text == pane.toPlainText() || (pane.textCursor().hasSelection() && pane.hasFocus()))
        return;
    const int scrolled = pane.verticalScrollBar()->value();
    pane.setPlainText(text);
    pane.verticalScrollBar()->setValue(scrolled);
}

TablePage::Section::Section(QString title, Table (*fromSample)(const Sample&))
    : name(std::move(title)), build([fromSample](const SourceView& monitor) {
          Table table = fromSample(monitor.latest());
          const Instant readAt = table.readAt.value_or(monitor.latest().at);
          if (Freshness{monitor.now(), monitor.interval()}.isOld(readAt))
              table.markStale(monitor.now() - readAt);
          return monitor.isLive() ? table : Table{table.columns, {}, "Not connected"};
      })
{
}

TablePage::TablePage(const std::vector<Section>& sections, const QString& detailHint)
    : m_detail(textPane(sections.front().name + " detail", detailHint)), m_actions(new ActionBar(sections.front().name))
{
    auto* splitter = new QSplitter(Qt::Vertical);
    std::vector<TableView*> views;
    QList<int> sizes;
    for (const Section& section : sections) {
        sizes << (views.empty() ? 5000 : 2800);
        views.push_back(new TableView(section.name));
        m_tables.emplace_back(section, views.back());
        splitter->addWidget(views.back());
    }
    splitter->insertWidget(1, m_detail);
    sizes.insert(1, 2400);
    splitter->setSizes(sizes);
    splitter->setHandleWidth(6);
    m_detail->setVisible(!detailHint.isEmpty());

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 6, 0, 0);
    auto* bar = new QHBoxLayout;
    bar->addWidget(filterBox(views), 1);
    bar->addWidget(m_actions);
    layout->addLayout(bar);
    connect(m_actions, &ActionBar::chosen, this, &Page::actionChosen);
    layout->addWidget(splitter, 1);
    setFocusProxy(views.front());
    connect(views.front(), &TableView::currentKeyChanged, this, &TablePage::showDetail);
}

void TablePage::display(const Selection& selection)
{
    for (const auto& [section, view] : m_tables)
        view->setTable(section.build(*selection.monitor));
    // The first row is the one that matters most, so the page opens on it.
    if (TableView* main = m_tables.front().second; main->currentKey().isEmpty())
        main->setCurrentIndex(main->model()->index(0, 0));
    showDetail();
}

void TablePage::showDetail()
{
    const Row row = m_tables.front().second->currentRow();
    setPaneText(*m_detail, row.detail);
    m_actions->offer(row.offers);
}

} // namespace qs
