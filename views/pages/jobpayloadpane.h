#pragma once

#include "models/presenters/payloadparts.h"
#include "models/threads/thread.h"

#include <QWidget>

class QCheckBox;
class QPlainTextEdit;
class QPushButton;
class QSpinBox;

namespace qs {

/// A payload, on request. It is formatted on another thread and shown a part at a time, whatever its size.
class JobPayloadPane : public QWidget
{
    Q_OBJECT
public:
    JobPayloadPane();

    bool isWanted() const;
    void setWanted(bool isWanted);
    /// The job with its secrets, while the user asks to see them.
    const JobDetail* revealed() const;
    /// Opens on the part that has the text that was sought.
    void display(const JobDetail& detail, const QString& sought);
    /// Also masks secrets again.
    void clear();

signals:
    void wantedChanged();
    void revealedChanged();

private:
    void format();
    void showParts(const PayloadParts& parts);
    void showPart();

    JobDetail m_detail;
    QString m_sought;
    PayloadParts m_parts;
    QCheckBox* m_wanted;
    QCheckBox* m_reveal;
    QSpinBox* m_part;
    QPushButton* m_copy;
    QPlainTextEdit* m_text;
    std::unique_ptr<Thread> m_thread;
};

} // namespace qs
