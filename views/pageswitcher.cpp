#include "views/pageswitcher.h"

#include "models/presenters/schedules.h"

#include <QMenu>
#include <QStackedWidget>

namespace qs {

PageSwitcher::PageSwitcher() : m_stack(new QStackedWidget)
{
    setObjectName("pages");
    setAccessibleName("Pages");
    setExpanding(false);
    setDrawBase(false);
    connect(this, &QTabBar::currentChanged, m_stack, &QStackedWidget::setCurrentIndex);
}

void PageSwitcher::add(const QString& title, Page* page)
{
    m_stack->addWidget(page);
    addTab(title);
}

void PageSwitcher::addCommandsTo(QMenu& menu)
{
    static const QString keys = "1234567890UJL";
    for (int i = 0; i < count(); ++i) {
        m_commands << menu.addAction(tabText(i), QKeySequence("Ctrl+" + keys.mid(i, 1)), this, [this, i] {
            showPage(names()[i]);
            current()->setFocus();
        });
    }
}

QStringList PageSwitcher::names() const
{
    QStringList all;
    for (int i = 0; i < count(); ++i)
        all << tabText(i).toLower();
    return all;
}

void PageSwitcher::showPage(const QString& name)
{
    const int index = static_cast<int>(names().indexOf(name));
    setTabVisible(index, true);
    setCurrentIndex(index);
}

Page* PageSwitcher::current() const
{
    return static_cast<Page*>(m_stack->currentWidget());
}

void PageSwitcher::offerFor(const SourceView& monitor)
{
    const QStringList all = names();
    const auto offer = [&](const char* name, bool isOffered) {
        const int index = static_cast<int>(all.indexOf(name));
        if (isTabVisible(index) != isOffered)
            setTabVisible(index, isOffered);
        m_commands[index]->setEnabled(isOffered);
    };
    const Capabilities can = monitor.capabilities();
    offer("jobs", can.browsesJobs);
    for (const char* name : {"workers", "vacuum", "indexes"})
        offer(name, can.showsServerHealth);
    offer("sessions", can.showsSessions);
    // Without schedules it has no tab, but the menu still opens it.
    const int schedules = static_cast<int>(all.indexOf("schedules"));
    const bool isShown = currentIndex() == schedules || !scheduleTable(monitor.latest()).rows.empty();
    if (isTabVisible(schedules) != isShown)
        setTabVisible(schedules, isShown);
}

} // namespace qs
