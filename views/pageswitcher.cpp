#include "views/pageswitcher.h"

#include "views/theme.h"

#include <QBoxLayout>
#include <QMenu>
#include <QStackedWidget>

namespace qs {

PageSwitcher::PageSwitcher()
    : m_pageTabs(new QWidget), m_stack(new QStackedWidget), m_obstacle(plainLabel({}, TextStyle::Muted))
{
    setObjectName("places");
    setAccessibleName("Places");
    setExpanding(false);
    setDrawBase(false);
    setUsesScrollButtons(false);
    auto* row = new QHBoxLayout(m_pageTabs);
    row->setContentsMargins(0, 0, 0, 0);
    for (QTabBar*& tabs : m_tabs) {
        const QString title = titleOf(static_cast<WindowPlace>(count()));
        addTab(title);
        tabs = new QTabBar;
        tabs->setAccessibleName("Pages of " + title);
        tabs->setExpanding(false);
        tabs->setDrawBase(false);
        row->addWidget(tabs);
        connect(tabs, &QTabBar::currentChanged, this, &PageSwitcher::showCurrent);
    }
    m_obstacle->setObjectName("pageObstacle");
    m_obstacle->setAlignment(Qt::AlignCenter);
    m_obstacle->setWordWrap(true);
    m_obstacle->setMargin(60);
    m_stack->addWidget(m_obstacle);
    connect(this, &QTabBar::currentChanged, this, &PageSwitcher::showCurrent);
}

QString PageSwitcher::titleOf(WindowPlace place)
{
    static const QStringList titles{"Overview", "Queues", "Jobs", "Incidents", "Database"};
    return titles[static_cast<int>(place)];
}

void PageSwitcher::add(Entry entry)
{
    if (entry.name.isEmpty())
        entry.name = entry.title.toLower().replace(' ', '-');
    m_stack->addWidget(entry.page);
    QTabBar* tabs = tabsOf(entry.place);
    const QSignalBlocker building(tabs);
    tabs->setTabData(tabs->addTab(entry.title), static_cast<int>(m_entries.size()));
    m_entries.push_back(std::move(entry));
}

void PageSwitcher::addCommandsTo(QMenu& menu)
{
    for (int place = 0; place < count(); ++place) {
        menu.addAction(tabText(place), QKeySequence(say("Ctrl+%1", place + 1)), this, [this, place] {
            setCurrentIndex(place);
            focusPage();
        });
    }
    menu.addAction("&Next page", QKeySequence("Ctrl+PgDown"), this, [this] { turnPage(1); });
    menu.addAction("P&revious page", QKeySequence("Ctrl+PgUp"), this, [this] { turnPage(-1); });
    showCurrent();
}

void PageSwitcher::focusPage()
{
    if (m_stack->currentWidget() == current().page)
        current().page->firstControl()->setFocus();
}

void PageSwitcher::turnPage(int step)
{
    QTabBar* tabs = tabsOf(current().place);
    tabs->setCurrentIndex((tabs->currentIndex() + step + tabs->count()) % tabs->count());
    focusPage();
}

QStringList PageSwitcher::names() const
{
    QStringList all;
    for (const Entry& entry : m_entries)
        all << titleOf(entry.place).toLower() << entry.name;
    all.removeDuplicates();
    return all;
}

void PageSwitcher::showPage(const QString& name)
{
    const auto found = std::ranges::find_if(
        m_entries, [&](const Entry& entry) { return entry.name == name || titleOf(entry.place).toLower() == name; });
    if (found == m_entries.end())
        return;
    QTabBar* tabs = tabsOf(found->place);
    const QSignalBlocker once(tabs);
    tabs->setCurrentIndex(static_cast<int>(
        std::count_if(m_entries.begin(), found, [&](const Entry& entry) { return entry.place == found->place; })));
    if (currentIndex() == static_cast<int>(found->place))
        showCurrent();
    else
        setCurrentIndex(static_cast<int>(found->place));
}

const PageSwitcher::Entry& PageSwitcher::current() const
{
    const QTabBar* tabs = m_tabs.at(currentIndex());
    return m_entries.at(tabs->tabData(tabs->currentIndex()).toInt());
}

void PageSwitcher::showCurrent()
{
    const QTabBar* own = tabsOf(current().place);
    for (QTabBar* tabs : m_tabs)
        tabs->setVisible(tabs == own);
    m_pageTabs->setVisible(own->count() > 1);
    m_stack->setCurrentWidget(current().page);
    emit pageChanged();
}

void PageSwitcher::display(const Selection& selection)
{
    const Entry& entry = current();
    const QString why = entry.obstacle ? entry.obstacle(*selection.monitor) : QString();
    m_obstacle->setText(why);
    m_stack->setCurrentWidget(why.isEmpty() ? static_cast<QWidget*>(entry.page) : m_obstacle);
    if (why.isEmpty())
        entry.page->display(selection);
}

} // namespace qs
