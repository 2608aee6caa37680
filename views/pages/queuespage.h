#pragma once

#include "models/presenters/allqueues.h"
#include "views/pages/page.h"

class QComboBox;

namespace qs {

class TableView;

/// All queues of one source or of the fleet.
class QueuesPage : public Page
{
    Q_OBJECT
public:
    explicit QueuesPage(const Fleet& fleet);

    void display(const Selection& selection) override;
    bool usesSidebar() const override { return false; }
    bool showsAllSources() const;

signals:
    void selectionWanted(const qs::Selection& selection);
    void shownSourcesChanged();
    void pageWanted(const QString& name);
    void jobsWanted(const qs::JobFilter& filter);

private:
    void listSources();
    void showQueues();
    void open(const QModelIndex& index);

    const Fleet& m_fleet;
    QComboBox* m_sources;
    TableView* m_table;
    QHash<QString, QueueListModel::Entry> m_entries;
};

} // namespace qs
