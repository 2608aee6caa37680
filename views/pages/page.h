#pragma once

#include "models/presenters/queuelistmodel.h"

#include <QWidget>

namespace qs {

/// A tab of the main window. Only the one in front is kept up to date.
class Page : public QWidget
{
    Q_OBJECT
public:
    /// Called at each poll and when the selection changes; there is always a source.
    virtual void display(const Selection& selection) = 0;
    /// Whether it still waits for a read of its own.
    virtual bool isLoading() const { return false; }
    virtual bool usesSidebar() const { return true; }

signals:
    void actionChosen(const qs::ActionRequest& request);
};

} // namespace qs
