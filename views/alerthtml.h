#pragma once

#include "models/alerts/alertbook.h"

#include <QTextEdit>

namespace qs {

/// An alert's cause, next step and evidence, with everything from the server escaped.
QString alertHtml(const Alert& alert);

/// Shows that, and keeps the reader's place and selection while the alert changes.
class AlertPane : public QTextEdit
{
public:
    explicit AlertPane(const QString& name);

    /// Null clears it.
    void display(const Alert* alert);

private:
    QString m_shownHtml;
};

} // namespace qs
