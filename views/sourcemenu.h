#pragma once

#include "views/queuelist.h"

#include <QMenu>

namespace qs {

/// Adds, changes and removes sources. It acts on the one that the list has selected.
class SourceMenu : public QMenu
{
    Q_OBJECT

public:
    SourceMenu(Fleet& fleet, QueueList& list, QWidget* window);

    void connectToDatabase() { openConnectDialog(nullptr); }

signals:
    void failed(const QString& message);

private:
    void openConnectDialog(SourceView* edited);
    void confirmRemoval();

    Fleet& m_fleet;
    QueueList& m_list;
};

} // namespace qs
