#pragma once

#include "views/pages/page.h"

#include <QTabBar>

#include <array>

class QLabel;
class QMenu;
class QStackedWidget;

namespace qs {

enum class WindowPlace { Overview, Queues, Jobs, Incidents, Database };

/// The five places of the main window, and the pages of each. The window lays out its three parts.
class PageSwitcher : public QTabBar
{
    Q_OBJECT
public:
    /// Says why a source has nothing for a page; empty if it has.
    using Obstacle = QString (*)(const SourceView&);

    struct Entry {
        WindowPlace place = WindowPlace::Overview;
        QString title;
        Page* page = nullptr;
        Obstacle obstacle = nullptr;
        /// What the command line calls it.
        QString name;
    };

    PageSwitcher();

    static QString titleOf(WindowPlace place);

    /// The tabs of the pages of the place in front.
    QWidget* pageTabs() const { return m_pageTabs; }
    QStackedWidget* stack() const { return m_stack; }
    void add(Entry entry);
    void addCommandsTo(QMenu& menu);

    const std::vector<Entry>& entries() const { return m_entries; }
    /// Of the places and their pages, as the command line takes them.
    QStringList names() const;
    /// A place's name stands for its first page.
    void showPage(const QString& name);
    void focusPage();
    const Entry& current() const;
    /// Shows the page in front for this selection, or why its source has nothing for it.
    void display(const Selection& selection);

signals:
    void pageChanged();

private:
    QTabBar* tabsOf(WindowPlace place) const { return m_tabs.at(static_cast<size_t>(place)); }
    void turnPage(int step);
    void showCurrent();

    std::vector<Entry> m_entries;
    std::array<QTabBar*, 5> m_tabs{};
    QWidget* m_pageTabs;
    QStackedWidget* m_stack;
    QLabel* m_obstacle;
};

} // namespace qs
