#pragma once

#include "models/alerts/alertbook.h"

#include <QTextEdit>

namespace qs {

/// An alert's cause, next step and evidence, with everything from the server escaped.
/// The values of payload fields are only for a screen, and never for a file.
QString alertHtml(const Alert& alert, const std::vector<Marker>& marks = {}, bool showsValues = false);

/// Shows that, and keeps the reader's place and selection while the alert changes.
class AlertPane : public QTextEdit
{
public:
    explicit AlertPane(const QString& name);

    /// Null clears it. Its notes are among the source's markers.
    void display(const Alert* alert, const std::vector<Marker>& marks);

private:
    QString m_shownHtml;
};

} // namespace qs
