#pragma once

#include "models/history/history.h"

namespace qs {

/// What happened to a queue's jobs while an alert was open. Each figure is what was seen, and so a lower bound.
struct Impact {
    double failedJobs = 0;
    /// Jobs that started after waiting for longer than `lateAfter`.
    double lateJobs = 0;
    Seconds lateAfter{};
    qint64 mostWaiting = 0;
    Seconds worstWait{};

    /// When the failed jobs that it has taken in were counted; empty until it has observed a sample.
    std::optional<Instant> countedAt;

    /// Adds what the latest sample shows.
    void observe(const History& history, const QueueStats& queue);
    /// Takes the greater of each figure, for two alerts about the same jobs.
    void cover(const Impact& other);
    /// Adds that of another queue.
    void add(const Impact& other);

    /// To compare incidents by.
    double jobsHurt() const { return failedJobs + std::max(lateJobs, static_cast<double>(mostWaiting)); }
    /// As sentences; empty if nothing was seen.
    QString describe() const;
};

} // namespace qs
