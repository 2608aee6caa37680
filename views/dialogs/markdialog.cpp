#include "views/dialogs/markdialog.h"

#include "views/dialogs/dialogparts.h"

#include <QBoxLayout>
#include <QDialog>
#include <QPointer>

namespace qs {

void askForMark(Fleet& fleet, SourceView& monitor, const QString& alertId, QWidget* parent)
{
    const bool isNote = !alertId.isEmpty();
    auto* dialog = new QDialog(parent);
    dialog->setWindowTitle(isNote ? "Add a note to this alert" : "Add a marker to the charts");
    QLineEdit* text =
        hintedField("markText", isNote ? "What you found, or what you are doing" : "What happened, such as deploy v42");
    text->setMaxLength(static_cast<int>(isNote ? Marker::longestNote : Marker::longestLabel));
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(text);
    layout->addWidget(acceptButtons(dialog, isNote ? "Add the note" : "Add the marker", "addMark"));
    sizeToContent(dialog, 520);
    QObject::connect(dialog, &QDialog::accepted, &fleet, [&fleet, source = QPointer(&monitor), alertId, text] {
        try {
            if (source)
                fleet.perform(*source,
                              {.kind = SourceCommand::Mark, .by = thisUser(), .text = text->text(), .alert = alertId});
        } catch (const Error& error) {
            emit fleet.failed("Not added: " + error.message());
        }
    });
    openDialog(dialog);
}

} // namespace qs
