#include "views/dialogs/tabledialog.h"

#include "models/alerts/registry.h"
#include "models/config/configeditor.h"
#include "models/presenters/tablepreview.h"
#include "views/dialogs/dialogparts.h"
#include "views/tableview.h"
#include "views/theme.h"

#include <QAbstractItemView>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QGridLayout>
#include <QLineEdit>
#include <QMap>
#include <QPushButton>
#include <QTimer>

namespace qs {

TableDialog::TableDialog(Fleet& fleet, const SourceView& monitor, QWidget* parent)
    : QDialog(parent), m_fleet(fleet), m_source(monitor.source()),
      m_list(new TableView("Tables that look like a queue")), m_preview(new TableView("Preview")),
      m_note(resultLabel("previewNote", 3))
{
    setWindowTitle("Watch another table on " + oneLine(m_source.name));
    resize(960, 600);
    m_list->setSelectionMode(QAbstractItemView::SingleSelection);
    m_list->setTable({{"Table"}, {}, "Looking…"});
    m_preview->setTable({{}, {}, "Its counts appear here"});
    QDialogButtonBox* buttons = acceptButtons(this, "Save and watch", "saveTable");
    m_save = buttons->findChild<QPushButton*>("saveTable");
    m_save->setEnabled(false);

    auto* layout = new QGridLayout(this);
    layout->addWidget(plainLabel(m_list->objectName(), TextStyle::Muted), 0, 0);
    layout->addWidget(plainLabel("The conditions are SQL over one row, and run read-only.", TextStyle::Muted), 0, 1);
    layout->addWidget(m_list, 1, 0);
    layout->addLayout(buildForm(), 1, 1);
    layout->addWidget(m_preview, 2, 0, 1, 2);
    layout->addWidget(m_note, 3, 0, 1, 2);
    layout->addWidget(buttons, 4, 0, 1, 2);
    layout->setColumnStretch(0, 2);
    layout->setColumnStretch(1, 3);
    layout->setRowStretch(2, 1);

    m_typingPause.setSingleShot(true);
    connect(&m_typingPause, &QTimer::timeout, this, &TableDialog::preview);
    connect(m_list, &TableView::currentKeyChanged, this, [this] {
        for (const Proposal& candidate : m_candidates) {
            if (candidate.table == m_list->currentKey())
                fill(candidate);
        }
    });
    m_search = monitor.findOtherTables(
        [this](const std::vector<Proposal>& found, const QString& error) { showCandidates(found, error); });
}

QLayout* TableDialog::buildForm()
{
    const std::tuple<const char*, const char*, const char*> rows[]{
        {"table", "&Table", "public.outbox"},
        {"name", "&Name", "What to call it"},
        {"ready", "&Ready", "sent_at IS NULL"},
        {"running", "R&unning", "Optional: locked_by IS NOT NULL"},
        {"failed", "&Failed", "Optional: attempts >= 10"},
        {"due_at", "&Due at", "Optional, for backlog age: created_at"},
        {"queue", "&Queue", "Optional: topic"},
        {"fetch_order", "Fetch &order", "Optional, for index advice: the workers' ORDER BY"}};
    auto* form = new QFormLayout;
    for (const auto& [key, label, hint] : rows) {
        QLineEdit* field = m_fields[key] = hintedField(key, hint);
        form->addRow(label, field);
        connect(field, &QLineEdit::textChanged, this, [this] {
            m_previewer.reset();
            m_save->setEnabled(false);
            m_note->setText("Counting…");
            m_typingPause.start(500ms);
        });
    }
    return form;
}

void TableDialog::showCandidates(const std::vector<Proposal>& found, const QString& error)
{
    m_candidates = found;
    Table table{{"Table", "Rows"}, {}, error.isEmpty() ? "None was found. Type a table's name on the right." : error};
    for (const Proposal& candidate : found)
        table.rows.push_back({candidate.table,
                              {candidate.table, candidate.rows > 0 ? Count::estimate(candidate.rows)
                                                                   : Count::unavailable("not analyzed")}});
    m_list->setTable(table);
    if (!found.empty() && m_fields["table"]->text().isEmpty())
        m_list->selectKey(found.front().table);
}

void TableDialog::fill(const Proposal& proposal)
{
    QMap<QString, QString> values = proposal.expressions;
    values.insert({{"name", proposal.name}, {"table", proposal.table}});
    for (const auto& [key, field] : m_fields.asKeyValueRange())
        field->setText(values.value(key));
}

Proposal TableDialog::typed() const
{
    Proposal proposal;
    for (const auto& [key, field] : m_fields.asKeyValueRange())
        proposal.expressions[key] = field->text().trimmed();
    proposal.name = proposal.expressions.take("name");
    proposal.table = proposal.expressions.take("table");
    if (proposal.name.isEmpty())
        proposal.name = proposal.table;
    return proposal;
}

void TableDialog::preview()
{
    if (typed().table.isEmpty() || typed().expressions["ready"].isEmpty())
        return m_note->setText("It needs a table, and the condition for a ready row.");
    m_previewer = requestTablePreview(m_source, typed(), [this](const Sample& sample, const QString& error) {
        const TablePreview seen =
            error.isEmpty() ? tablePreview(sample, m_fleet.config().interval) : TablePreview{.note = error};
        m_preview->setTable(seen.queues);
        m_note->setText(seen.note);
        m_save->setEnabled(seen.works);
    });
}

void TableDialog::accept()
{
    try {
        ConfigEditor editor(m_fleet.config().path);
        editor.append("system", typed().toToml(m_source.name));
        m_fleet.adopt(editor.save(defaultRuleBook()));
        QDialog::accept();
    } catch (const Error& error) {
        m_note->setText("Not saved: " + error.message());
    }
}

} // namespace qs
