#pragma once

#include "models/alerts/alertbook.h"

#include <QTextEdit>

namespace qs {

/// Shows an alert's cause, next step and evidence, and keeps the reader's place and selection while it changes.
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
