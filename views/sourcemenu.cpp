#include "views/sourcemenu.h"

#include "models/monitor/savedsources.h"
#include "views/dialogs/connectdialog.h"
#include "views/dialogs/dialogparts.h"
#include "views/dialogs/owntablesdialog.h"
#include "views/dialogs/servedialog.h"
#include "views/dialogs/tabledialog.h"
#include "views/dialogs/thresholdsdialog.h"

#include <QAction>
#include <QMenu>
#include <QPointer>
#include <QPushButton>

namespace qs {

SourceMenu::SourceMenu(Fleet& fleet, QueueList& list, QWidget* window)
    : QMenu("&Sources", window), m_fleet(fleet), m_list(list)
{
    addAction("&Connect to a database…", QKeySequence::New, this, &SourceMenu::connectToDatabase)
        ->setObjectName("addSource");
    QAction* edit = addAction("&Edit this source…", QKeySequence("Ctrl+E"), this,
                              [this] { openConnectDialog(m_list.selection().monitor); });
    edit->setObjectName("editSource");
    QAction* remove = addAction("&Remove this source…", this, &SourceMenu::confirmRemoval);
    remove->setObjectName("removeSource");
    addSeparator();
    QAction* another = addAction("&Watch another table…", this, [this] {
        openDialog(new TableDialog(m_fleet, *m_list.selection().monitor, parentWidget()));
    });
    another->setObjectName("anotherTable");
    addAction("&Your own tables…", this, [this] {
        openDialog(new OwnTablesDialog(m_fleet, m_list.selection().monitor, parentWidget()));
    })->setObjectName("ownTables");
    addAction("&Thresholds…", QKeySequence("Ctrl+T"), this, [this] {
        openDialog(new ThresholdsDialog(m_fleet, parentWidget()));
    })->setObjectName("thresholds");
    addSeparator();
    addAction("&Share with the team…", this, [this] {
        openDialog(new ServeDialog(m_fleet, parentWidget()));
    })->setObjectName("serveSettings");

    const auto enable = [this, edit, remove, another] {
        const SourceView* monitor = m_list.selection().monitor;
        edit->setEnabled(monitor && monitor->origin().isSaved);
        remove->setEnabled(monitor != nullptr);
        another->setEnabled(monitor && monitor->capabilities().findsOtherTables);
    };
    connect(&list, &QueueList::selectionChanged, this, enable);
    enable();
    list.addActions(actions());
    list.setContextMenuPolicy(Qt::ActionsContextMenu);
}

void SourceMenu::openConnectDialog(SourceView* edited)
{
    auto* dialog = new ConnectDialog(m_fleet, edited, parentWidget());
    connect(dialog, &ConnectDialog::sourceWatched, this, [this](SourceView* monitor) { m_list.pick({monitor}); });
    openDialog(dialog);
}

void SourceMenu::confirmRemoval()
{
    const QPointer monitor = m_list.selection().monitor;
    const QString question = say("Stop watching %1%2? Its history stays.", oneLine(monitor->origin().name),
                                 monitor->origin().isSaved ? ", and take it out of the config file" : "");
    askBeforeRemoving(parentWidget(), question, "Remove the source", [this, monitor] {
        try {
            if (monitor)
                forgetSource(m_fleet, *monitor);
        } catch (const Error& error) {
            emit failed("Not removed: " + error.message());
        }
    });
}

} // namespace qs
