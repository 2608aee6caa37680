#include "views/dialogs/owntablesdialog.h"

#include "models/monitor/savedsecrets.h"
#include "views/dialogs/dialogparts.h"
#include "views/dialogs/entrylist.h"
#include "views/dialogs/tabledialog.h"

#include <QBoxLayout>

namespace qs {

OwnTablesDialog::OwnTablesDialog(Fleet& fleet, const SourceView* selected, QWidget* parent)
    : QDialog(parent), m_fleet(fleet), m_selected(selected), m_list(new EntryList),
      m_result(resultLabel("tablesResult", 1))
{
    setWindowTitle("Your own tables");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QPushButton* add = sideButton("&Watch another table…", "addTable");
    add->setEnabled(selected && selected->capabilities().findsOtherTables);
    buttons->addButton(add, QDialogButtonBox::ResetRole);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(m_list);
    layout->addWidget(m_result);
    layout->addWidget(buttons);
    sizeToContent(this, 600);
    connect(add, &QPushButton::clicked, this, [this] { edit({}); });
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    showTables();
}

void OwnTablesDialog::showTables()
{
    std::vector<EntryList::Entry> entries;
    m_result->setText("None yet. A queue library's tables are found without a description.");
    try {
        for (const OwnTable& table : ConfigEditor(m_fleet.config().path).ownTables()) {
            const bool retries = table.hasHandWrittenRetry || !table.retry.isEmpty();
            entries.push_back({.name = table.description.name,
                               .detail = say("%1 on %2 · %3", table.description.table,
                                             table.source.isEmpty() ? "every source" : table.source,
                                             retries ? "with a retry" : "no retry"),
                               .commands = {{"Edit…", [this, table] { edit(table); }},
                                            {"Remove…", [this, table] { confirmRemoval(table); }}}});
        }
    } catch (const Error& error) {
        m_result->setText(error.message());
    }
    m_list->setEntries(entries);
    m_list->setVisible(!entries.empty());
    m_result->setVisible(entries.empty());
}

void OwnTablesDialog::edit(const std::optional<OwnTable>& table)
{
    const SourceView* monitor = m_selected;
    if (table && !table->source.isEmpty()) {
        const auto& all = m_fleet.monitors();
        const auto named = std::ranges::find(all, table->source, [](const auto* each) { return each->source().name; });
        monitor = named == all.end() ? nullptr : *named;
    }
    if (!table && !monitor)
        return;
    auto* dialog = table ? new TableDialog(m_fleet, monitor, *table, this) : new TableDialog(m_fleet, *monitor, this);
    connect(dialog, &QDialog::accepted, this, &OwnTablesDialog::showTables);
    openDialog(dialog);
}

void OwnTablesDialog::confirmRemoval(const OwnTable& table)
{
    const auto remove = [this, table] {
        saveWithSecrets(
            m_fleet, {}, [table](ConfigEditor& editor) { editor.removeTable(table); }, this,
            [this](const QString& error) {
                if (error.isEmpty())
                    return showTables();
                m_result->setText("Not removed: " + error);
                m_result->show();
            });
    };
    askBeforeRemoving(this,
                      say("Take the description of %1 out of the config file? The table and its rows are not touched.",
                          oneLine(table.description.table)),
                      "Remove the description", remove);
}

} // namespace qs
