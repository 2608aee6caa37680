#pragma once

#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

#include <functional>

class QComboBox;

namespace qs {

class Fleet;

/// A field whose hint is also its accessible name, until a label gives it a better one.
QLineEdit* hintedField(const QString& name, const QString& hint);
/// Wrapping, selectable plain text with room kept for this many lines.
QLabel* resultLabel(const QString& name, int lines);
/// Wrapping plain text that explains, or that warns.
QLabel* hintLabel(const QString& text);
QLabel* warningLabel(const QString& name, const QString& text);
QComboBox* namedChoice(const QString& name, const QStringList& choices);
/// A button that Enter in a field does not press.
QPushButton* sideButton(const QString& label, const QString& name);
/// Red if what it does destroys something, and otherwise in the accent colour if it leads.
void styleButton(QPushButton& button, bool isDestructive, bool leads);
/// Gives a dialog with a layout this width, and keeps it as tall as its content whenever that changes.
void sizeToContent(QDialog* dialog, int width);
/// Asks with a red button of that label, and Cancel as the default.
void askBeforeRemoving(QWidget* parent, const QString& question, const QString& label, std::function<void()> remove);
/// That this config's settings of some kind do not reach the sources of an attached `serve`; empty if there are none.
QString describeServedSources(const Fleet& fleet, const QString& settings);
/// Shows it as modal to its window, and deletes it when it closes.
void openDialog(QDialog* dialog);
/// Cancel, and a default button that accepts the dialog.
QDialogButtonBox* acceptButtons(QDialog* dialog, const QString& label, const QString& name);

} // namespace qs
