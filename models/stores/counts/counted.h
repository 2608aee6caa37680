#pragma once

#include "models/figures/queuestats.h"

#include <map>

namespace qs {

/// Queues of one table that are counted, and the worst of those that are shown and judged.
constexpr int queueLimit = 10'000;
constexpr int shownQueueLimit = 2000;

/// Figures by the value of the queue column.
using QueueFigures = std::map<QString, QueueStats>;

/// What one way of reading a table found.
struct Counted {
    QueueFigures queues;
    /// The figures of a queue that it did not meet: zeros for what it would have seen, and unknown for the rest.
    QueueStats others;
    /// By queue: the ready jobs that came due after the count before.
    std::map<QString, qint64> cameDue;
    /// By queue, where the table shows it: the jobs that finished after the count before.
    std::map<QString, qint64> finished;
    /// How soon time alone changes a figure, as when a scheduled job comes due.
    Seconds holdsFor = Seconds::max();

    const QueueStats& of(const QString& queue) const;
    /// The same figures at a later time, for rows that have not changed since `readAt`.
    Counted carried(Instant readAt, Instant to) const;
};

/// The jobs that are known to be there: none if the count is unknown.
qint64 jobsSeen(const Count& count);

/// Keeps the more trustworthy of each figure.
void mergeFigures(QueueStats& into, const QueueStats& other);
void mergeCounted(Counted& into, const Counted& other);

/// Where one of the two is unknown, the other is a lower bound.
void addCount(Count& total, const Count& part);
/// Adds up the waiting jobs of two disjoint sets of rows. Where one is unknown, the other is a lower bound.
void addWaiting(QueueStats& total, const QueueStats& part);
/// The same for every queue. The first kind of waiting is taken as it is.
void addKind(Counted& total, const Counted& kind, bool isFirst);

/// Adds up every figure of two disjoint sets of rows. The first is taken as it is.
void addPart(Counted& total, const Counted& part, bool isFirst);

} // namespace qs
