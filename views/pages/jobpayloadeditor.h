#pragma once

#include "models/monitor/sourceview.h"

#include <QDialog>

class QLabel;
class QPlainTextEdit;
class QPushButton;

namespace qs {

/// Lets the user edit one job's payload for a retry, a run-now or a copy. Only the fields that were changed go into the
/// request, so masked secrets and everything else stay as they are stored.
class JobPayloadEditor : public QDialog
{
    Q_OBJECT
public:
    JobPayloadEditor(const SourceView& source, const JobRef& job, ActionRequest request, QWidget* parent);

signals:
    void chosen(const qs::ActionRequest& request);

private:
    bool isCopy() const;
    void showPayload(const JobDetail& detail);
    void refuseEditing(const QString& why);
    void checkEdits();
    void showOutcome(const QString& text, bool mayGoOn);
    QString typedText() const;

    ActionRequest m_request;
    QString m_stored;
    QString m_shown;
    QPlainTextEdit* m_text;
    QLabel* m_outcome;
    QPushButton* m_accept;
    SourceRequest m_reading;
};

} // namespace qs
