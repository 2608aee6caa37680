#pragma once

#include "tests/support/database.h"

#include <mutex>
#include <thread>

namespace qs::test {

/// Adds and finishes jobs of pg-boss's queue `emails` at steady rates, on a thread of its own, and knows how many were
/// ready at every moment. Jobs are taken by their ids, so that its own pace does not suffer from dead tuples.
class JobFlow
{
public:
    explicit JobFlow(const Database& db);

    void setRates(int inPerSecond, int outPerSecond);
    /// At once, beside the flow.
    void add(qint64 jobs);
    void finish(qint64 jobs);

    qint64 ready() const;
    /// How far a count that was read at that time is from the truth, allowing for when each change was committed.
    qint64 errorOf(qint64 count, Instant readAt) const;

private:
    struct Change {
        Instant sentAt;
        Instant committedAt;
        qint64 readyAfter = 0;
    };

    void change(qint64 added, qint64 finished);

    PgConnection m_connection;
    /// Held while the connection is used.
    std::mutex m_turn;
    qint64 m_added = 0;
    qint64 m_finished = 0;
    mutable std::mutex m_mutex;
    std::vector<Change> m_changes{{}};
    std::atomic_int m_inPerSecond = 0;
    std::atomic_int m_outPerSecond = 0;
    std::jthread m_thread;
};

} // namespace qs::test
