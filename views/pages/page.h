#pragma once

#include "models/presenters/queuelistmodel.h"

#include <QWidget>

namespace qs {

/// A page of the main window. Only the one in front is kept up to date.
class Page : public QWidget
{
    Q_OBJECT
public:
    /// Called at each poll and when the selection changes; there is always a source.
    virtual void display(const Selection& selection) = 0;
    /// Whether it still waits for a read of its own.
    virtual bool isLoading() const { return false; }
    virtual bool usesSidebar() const { return true; }

    /// Names the control that gets the keyboard when the page is chosen by a key. It hides QWidget's function, with
    /// which Qt 6.4 lets Tab skip controls, and all of them if the page's first child is a menu.
    void setFocusProxy(QWidget* control) { m_firstControl = control; }
    QWidget* firstControl() { return m_firstControl ? m_firstControl : this; }

signals:
    void actionChosen(const qs::ActionRequest& request);

private:
    QWidget* m_firstControl = nullptr;
};

} // namespace qs
