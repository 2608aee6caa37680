#pragma once

#include "models/monitor/sourceview.h"

#include <QPointer>
#include <QSplitter>
#include <QTimer>

class QPushButton;
class QTextEdit;

namespace qs {

class ElidedLabel;
class JobPayloadPane;

/// All that is stored of one job, which it reads by itself.
class JobDetailPane : public QWidget
{
public:
    /// The buttons stand beside its title.
    explicit JobDetailPane(QWidget* buttons);

    /// Another source's payloads have to be asked for again.
    void setSource(SourceView* source);
    /// The text that was sought is marked in the payload.
    void display(const std::optional<JobRef>& job, const QString& title, const QString& sought);
    /// Of its facts and its payload.
    void setOrientation(Qt::Orientation orientation) { m_parts->setOrientation(orientation); }
    void reload() { m_pause.start(); }
    bool isLoading() const { return m_pause.isActive() || m_isReading; }

protected:
    void changeEvent(QEvent* event) override;

private:
    void read();
    void showDetail();

    QPointer<SourceView> m_source;
    std::optional<JobRef> m_job;
    QString m_sought;
    std::optional<JobDetail> m_detail;
    bool m_isReading = false;
    ElidedLabel* m_title;
    QPushButton* m_copy;
    QSplitter* m_parts;
    QTextEdit* m_text;
    JobPayloadPane* m_payload;
    /// Each read opens a connection, so the rows that an arrow key passes over are not read.
    QTimer m_pause;
    SourceRequest m_request;
};

} // namespace qs
