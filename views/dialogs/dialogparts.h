#pragma once

#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace qs {

/// A field whose hint is also its accessible name, until a label gives it a better one.
QLineEdit* hintedField(const QString& name, const QString& hint);
/// Wrapping, selectable plain text with room kept for this many lines.
QLabel* resultLabel(const QString& name, int lines);
/// Shows it as modal to its window, and deletes it when it closes.
void openDialog(QDialog* dialog);
/// Cancel, and a default button that accepts the dialog.
QDialogButtonBox* acceptButtons(QDialog* dialog, const QString& label, const QString& name);

} // namespace qs
