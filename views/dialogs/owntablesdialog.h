#pragma once

#include "models/config/owntable.h"
#include "models/monitor/fleet.h"

#include <QDialog>
#include <QPointer>

class QLabel;

namespace qs {

class EntryList;

/// Lists the tables that the config file describes, to edit or remove them.
class OwnTablesDialog : public QDialog
{
public:
    /// A new table, and one that is for every source, is previewed on the selected source, which may be null.
    OwnTablesDialog(Fleet& fleet, const SourceView* selected, QWidget* parent);

private:
    void showTables();
    void edit(const std::optional<OwnTable>& table);
    void confirmRemoval(const OwnTable& table);

    Fleet& m_fleet;
    QPointer<const SourceView> m_selected;
    EntryList* m_list;
    QLabel* m_result;
};

} // namespace qs
