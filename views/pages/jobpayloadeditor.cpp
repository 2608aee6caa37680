#include "views/pages/jobpayloadeditor.h"

#include "models/figures/format.h"
#include "models/jobs/jsontext.h"
#include "models/jobs/payloadfields.h"
#include "models/jobs/payloadtext.h"
#include "views/dialogs/dialogparts.h"
#include "views/theme.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QFontDatabase>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QStyle>

namespace qs {

JobPayloadEditor::JobPayloadEditor(const SourceView& source, const JobRef& job, ActionRequest request, QWidget* parent)
    : QDialog(parent), m_request(std::move(request)), m_text(new QPlainTextEdit),
      m_outcome(resultLabel("payloadOutcome", 2))
{
    const bool isRetry = m_request.id.kind == actionKindOf(JobOperation::Retry);
    setWindowTitle(isCopy() ? "Enqueue a copy" : isRetry ? "Edit and retry" : "Edit and run now");
    m_text->setObjectName("payloadEditor");
    m_text->setAccessibleName("Payload, as JSON");
    m_text->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    m_text->setTabChangesFocus(true);
    m_text->setReadOnly(true);
    m_text->setPlaceholderText("Reading…");
    m_text->setMinimumSize(520, 90);
    QDialogButtonBox* buttons = acceptButtons(this, "Show the plan…", "planPayloadEdit");
    m_accept = buttons->findChild<QPushButton*>("planPayloadEdit");
    m_accept->setEnabled(false);

    auto* layout = new QVBoxLayout(this);
    layout->addWidget(plainLabel(windowTitle(), TextStyle::Heading));
    QLabel* about = plainLabel(oneLine(say("The payload of job %1 in %2", job.id, job.queue.name)), TextStyle::Muted);
    about->setWordWrap(true);
    layout->addWidget(about);
    layout->addWidget(m_text, 1);
    layout->addWidget(m_outcome);
    layout->addWidget(buttons);

    connect(this, &QDialog::accepted, this, [this] { emit chosen(m_request); });
    m_reading = source.readJob(job, true, [this](const JobDetail& detail, const QString& error) {
        m_text->setPlaceholderText({});
        error.isEmpty() ? showPayload(detail) : showOutcome("The job could not be read: " + error, false);
    });
}

bool JobPayloadEditor::isCopy() const
{
    return m_request.id.kind == actionKindOf(JobOperation::Clone);
}

void JobPayloadEditor::showPayload(const JobDetail& detail)
{
    // It is checked at each key.
    constexpr qsizetype longest = 100'000;
    m_stored = detail.revealed ? detail.revealed->job.payload : detail.job.payload;
    if (m_stored.size() > longest)
        return refuseEditing("The payload is too long to edit here; `queuescope jobs --set-field` can.");
    const bool isJson = whyNotJson(m_stored).isEmpty();
    m_text->setPlainText(isJson ? indentPayload(maskedJson(m_stored)) : detail.job.payload);
    const int lines = std::clamp(m_text->blockCount() + 2, 5, 22);
    resize(width(), height() - m_text->height() + m_text->fontMetrics().lineSpacing() * lines + 12);
    m_shown = typedText();
    if (!isJson)
        return refuseEditing(m_stored.isEmpty() ? "The job has no payload to edit."
                                                : "The payload is not JSON, so it cannot be edited.");
    if (!whyNotJson(m_shown).isEmpty())
        return refuseEditing(
            "With its secrets masked the payload cannot be edited here; `queuescope jobs --set-field` can.");
    m_text->setReadOnly(false);
    m_text->setFocus();
    connect(m_text, &QPlainTextEdit::textChanged, this, &JobPayloadEditor::checkEdits);
    checkEdits();
}

void JobPayloadEditor::refuseEditing(const QString& why)
{
    showOutcome(isCopy() ? why + " The copy gets it as it is." : why, isCopy());
}

QString JobPayloadEditor::typedText() const
{
    // toPlainText() would turn a no-break space into a space.
    return m_text->document()->toRawText().replace(QChar::ParagraphSeparator, '\n');
}

void JobPayloadEditor::checkEdits()
{
    const QString typed = typedText();
    if (const QString why = whyNotJson(typed); !why.isEmpty())
        return showOutcome(say("This is not JSON, at %1.", why), false);
    m_request.edits = editsBetween(m_shown, typed);
    try {
        editedPayload(m_stored, m_request.edits, {});
    } catch (const Error& error) {
        return showOutcome(say("This cannot be saved: %1.", error.message()), false);
    }
    QStringList fields;
    for (const FieldEdit& edit : m_request.edits)
        fields << (edit.path.isEmpty() ? "the whole payload" : edit.path.join('.')) +
                      (edit.json.isEmpty() ? " (removed)" : "");
    showOutcome(
        say("%1%2",
            fields.isEmpty() ? "No field is changed." : say("Changed: %1.", oneLine(fields.join(", ")).left(200)),
            typed.contains("***") ? " A secret that is shown as *** keeps its stored value." : ""),
        true);
}

void JobPayloadEditor::showOutcome(const QString& text, bool mayGoOn)
{
    styleLabel(*m_outcome, mayGoOn ? TextStyle::Muted : TextStyle::Problem);
    m_outcome->style()->polish(m_outcome);
    m_outcome->setText(text);
    m_accept->setEnabled(mayGoOn);
}

} // namespace qs
