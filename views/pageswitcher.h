#pragma once

#include "views/pages/page.h"

#include <QTabBar>

class QMenu;
class QStackedWidget;

namespace qs {

/// The tabs of the main window. Its pages stand in a stack of their own, so that the sidebar can lie between the two.
class PageSwitcher : public QTabBar
{
public:
    PageSwitcher();

    QStackedWidget* stack() const { return m_stack; }
    void add(const QString& title, Page* page);
    void addCommandsTo(QMenu& menu);

    /// In lower case, as the command line takes them.
    QStringList names() const;
    void showPage(const QString& name);
    Page* current() const;
    /// Hides the pages that a source has nothing for.
    void offerFor(const SourceView& monitor);

private:
    QStackedWidget* m_stack;
    QList<QAction*> m_commands;
};

} // namespace qs
