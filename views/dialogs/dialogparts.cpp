#include "views/dialogs/dialogparts.h"

#include "views/theme.h"

#include <QDialog>

namespace qs {

QLineEdit* hintedField(const QString& name, const QString& hint)
{
    auto* field = new QLineEdit;
    field->setObjectName(name);
    field->setAccessibleName(hint);
    field->setPlaceholderText(hint);
    return field;
}

QLabel* resultLabel(const QString& name, int lines)
{
    QLabel* label = plainLabel();
    label->setObjectName(name);
    label->setWordWrap(true);
    label->setAlignment(Qt::AlignTop);
    label->setMinimumHeight(label->fontMetrics().height() * lines);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return label;
}

void openDialog(QDialog* dialog)
{
    for (const QLabel* label : dialog->findChildren<QLabel*>()) {
        if (label->buddy())
            label->buddy()->setAccessibleName(label->text().remove('&'));
    }
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
}

QDialogButtonBox* acceptButtons(QDialog* dialog, const QString& label, const QString& name)
{
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    // Enter in a field accepts.
    buttons->button(QDialogButtonBox::Cancel)->setAutoDefault(false);
    QPushButton* accept = buttons->addButton(label, QDialogButtonBox::AcceptRole);
    accept->setObjectName(name);
    accept->setProperty("primary", true);
    accept->setDefault(true);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    return buttons;
}

} // namespace qs
