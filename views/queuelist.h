#pragma once

#include "models/presenters/queuelistmodel.h"

#include <QWidget>

class QListView;

namespace qs {

/// The sidebar. It follows the queue that the verdict is about until the user picks one.
class QueueList : public QWidget
{
    Q_OBJECT
public:
    explicit QueueList(const Fleet& fleet);

    const Selection& selection() const { return m_selection; }
    void pick(const Selection& selection);

signals:
    void selectionChanged();

protected:
    void enterEvent(QEnterEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    void restoreSelection();
    void select(Selection selection);

    QueueListModel* m_model;
    QListView* m_view;
    Selection m_selection;
    bool m_pickedByUser = false;
    bool m_selecting = false;
};

} // namespace qs
