#pragma once

#include "models/figures/jobs.h"

#include <QWidget>

class QComboBox;
class QLineEdit;

namespace qs {

/// The fields that say which jobs to find.
class JobFilterBar : public QWidget
{
    Q_OBJECT
public:
    JobFilterBar();

    void setQueues(const std::vector<QueueId>& queues);
    void setFilter(const JobFilter& filter);
    /// Throws an Error that names the field that cannot be read.
    JobFilter filter() const;

signals:
    /// By Enter or the Search button.
    void submitted();
    /// A choice was made from a list, or a field was emptied.
    void changed();
    void typingStarted();

private:
    void showQueue();

    std::vector<QueueId> m_queues;
    /// Holds the parts that are not typed: the queue and the error pattern.
    JobFilter m_filter;
    QComboBox* m_queue;
    QComboBox* m_state;
    QLineEdit* m_payload;
    QLineEdit* m_error;
    QLineEdit* m_kind;
    QLineEdit* m_id;
    QLineEdit* m_age;
};

} // namespace qs
