#include "views/dialogs/tabledialog.h"

#include "models/alerts/registry.h"
#include "models/config/configeditor.h"
#include "models/presenters/tablepreview.h"
#include "views/dialogs/dialogparts.h"
#include "views/tableview.h"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QMap>
#include <QPushButton>
#include <QTimer>

namespace qs {

TableDialog::TableDialog(Fleet& fleet, QWidget* parent)
    : QDialog(parent), m_fleet(fleet), m_list(new TableView("Tables that look like a queue")),
      m_preview(new TableView("Preview")), m_note(resultLabel("previewNote", 2)),
      m_proposeRetry(sideButton("&Propose", "proposeRetry"))
{
    m_list->setSelectionMode(QAbstractItemView::SingleSelection);
    m_list->setTable({{"Table"}, {}, "Looking…"});
    m_list->setFixedWidth(280);
    m_list->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Ignored);
    QDialogButtonBox* buttons = acceptButtons(this, "Save and watch", "saveTable");
    m_save = buttons->findChild<QPushButton*>("saveTable");
    m_save->setEnabled(false);

    auto* top = new QHBoxLayout;
    top->addWidget(m_list);
    top->addLayout(buildForm(), 1);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(hintLabel("The conditions are SQL over one row, and run read-only."));
    layout->addLayout(top);
    layout->addWidget(m_preview);
    layout->addWidget(m_note);
    layout->addWidget(buttons);
    showPreview({{}, {}, "Its counts appear here"});

    m_typingPause.setSingleShot(true);
    connect(&m_typingPause, &QTimer::timeout, this, &TableDialog::preview);
    connect(m_proposeRetry, &QPushButton::clicked, this, &TableDialog::proposeRetry);
}

TableDialog::TableDialog(Fleet& fleet, const SourceView& monitor, QWidget* parent) : TableDialog(fleet, parent)
{
    m_source = monitor.source();
    setWindowTitle("Watch another table on " + oneLine(m_source->name));
    sizeToContent(this, 920);
    connect(m_list, &TableView::currentKeyChanged, this, [this] {
        for (const Proposal& candidate : m_candidates) {
            if (candidate.table == m_list->currentKey())
                fill(candidate);
        }
    });
    m_search = monitor.findOtherTables(
        [this](const std::vector<Proposal>& found, const QString& error) { showCandidates(found, error); });
}

TableDialog::TableDialog(Fleet& fleet, const SourceView* monitor, const OwnTable& edited, QWidget* parent)
    : TableDialog(fleet, parent)
{
    if (monitor && monitor->capabilities().findsOtherTables && !edited.isForOtherStores)
        m_source = monitor->source();
    m_edited = edited;
    setWindowTitle("Edit the description of " + oneLine(edited.description.table));
    sizeToContent(this, 720);
    m_list->hide();
    m_preview->setVisible(m_source.has_value());
    m_save->setText("Save the description");
    fill(edited.description);
    m_fields["retry"]->setText(edited.retry);
    if (edited.hasHandWrittenRetry) {
        m_fields["retry"]->setPlaceholderText("It has its own statements in the config file, which stay");
        m_fields["retry"]->setEnabled(false);
        m_proposeRetry->setEnabled(false);
    }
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
        {"fetch_order", "Fetch &order", "Optional, for index advice: the workers' ORDER BY"},
        {"id", "&Id", "Optional: the column that names a row, if not id"},
        {"retry", "Retry &sets", "Optional, for failed rows: status = 'new', attempts = 0"}};
    auto* form = new QFormLayout;
    for (const auto& [key, label, hint] : rows) {
        QLineEdit* field = m_fields[key] = hintedField(key, hint);
        auto* caption = new QLabel(label);
        caption->setBuddy(field);
        auto* row = new QHBoxLayout;
        row->addWidget(field);
        if (field->objectName() == u"retry")
            row->addWidget(m_proposeRetry);
        form->addRow(caption, row);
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

OwnTable TableDialog::typed() const
{
    OwnTable table = m_edited ? *m_edited : OwnTable{.source = m_source.value_or(Source()).name};
    Proposal& proposal = table.description;
    for (const auto& [key, field] : m_fields.asKeyValueRange()) {
        // A field shows several lines as one, which must not count as a change.
        if (!m_edited || field->text() != proposal.expressions.value(key))
            proposal.expressions[key] = field->text().trimmed();
    }
    table.retry = proposal.expressions.take("retry");
    proposal.name = proposal.expressions.take("name");
    proposal.table = proposal.expressions.take("table");
    if (proposal.name.isEmpty())
        proposal.name = proposal.table;
    return table;
}

void TableDialog::proposeRetry()
{
    const OwnTable table = typed();
    if (table.description.expressions["failed"].isEmpty())
        m_note->setText("A retry needs the condition for a failed row.");
    else if (const QString retry = table.proposeRetry(); retry.isEmpty())
        m_note->setText("The conditions do not show what makes a failed row ready. Type it as after SET.");
    else
        m_fields["retry"]->setText(retry);
}

void TableDialog::showPreview(const Table& queues)
{
    m_preview->setTable(queues);
    const auto rows = std::clamp<qsizetype>(std::ssize(queues.rows), 1, 5);
    m_preview->setFixedHeight(static_cast<int>(rows + 1) * (fontMetrics().height() + 10) + 14);
}

void TableDialog::preview()
{
    const OwnTable table = typed();
    if (table.description.table.isEmpty() || table.description.expressions["ready"].isEmpty())
        return m_note->setText("It needs a table, and the condition for a ready row.");
    Proposal checked;
    try {
        checked = table.withRetryChecked();
    } catch (const Error& error) {
        return m_note->setText("It cannot be saved: " + error.message());
    }
    if (!m_source) {
        m_note->setText("The SQL cannot be tried, since this window does not watch the table on PostgreSQL.");
        return m_save->setEnabled(true);
    }
    m_previewer = requestTablePreview(*m_source, checked, [this](const Sample& sample, const QString& error) {
        const TablePreview seen =
            error.isEmpty() ? tablePreview(sample, m_fleet.config().interval) : TablePreview{.note = error};
        showPreview(seen.queues);
        m_note->setText(seen.note);
        m_save->setEnabled(seen.works);
    });
}

void TableDialog::accept()
{
    try {
        ConfigEditor editor(m_fleet.config().path);
        editor.putTable(typed(), m_edited);
        m_fleet.adopt(editor.save(defaultRuleBook()));
        QDialog::accept();
    } catch (const Error& error) {
        m_note->setText("Not saved: " + error.message());
    }
}

} // namespace qs
