#pragma once

#include "models/figures/sample.h"

namespace qs {

/// A queue's failed jobs, which in a dead-letter queue are those that wait.
const Count& failuresOf(const QueueStats& queue);

/// The failed jobs of one source that the user has accepted as known, as a count for each queue. They are in a file
/// that every Queuescope of this account reads, and nothing on the server changes.
class KnownFailures
{
public:
    /// Takes Source::key. Throws an Error if the file is damaged or from a newer release.
    explicit KnownFailures(const QString& source);

    qint64 of(const QueueId& queue) const { return m_queues.value(queue).jobs; }
    /// These two throw an Error if the file cannot be written. A queue with no count of failed jobs is left out.
    void accept(const std::vector<QueueStats>& queues, Instant now);
    void forget(const std::vector<QueueStats>& queues);

    /// How many of each queue's failed jobs are still the accepted ones. As those go, it lowers the stored counts, so
    /// that newer failures cannot take their place. A file that cannot be used hides nothing.
    static QHash<QueueId, qint64> stillIn(const QString& source, const Sample& sample);

private:
    struct Accepted {
        qint64 jobs = 0;
        Instant at;
    };

    static qint64 leftOf(const Accepted& accepted, const QueueStats& queue);
    void save() const;

    QString m_path;
    QHash<QueueId, Accepted> m_queues;
};

} // namespace qs
