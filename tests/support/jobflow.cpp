#include "tests/support/jobflow.h"

#include "models/figures/clock.h"
#include "models/figures/format.h"

namespace qs::test {

JobFlow::JobFlow(const Database& db) : m_connection(db.spec(), "flow")
{
    m_connection.execute({"SET session_replication_role = replica; SET synchronous_commit = off; SET jit = off"});
    m_thread = std::jthread([this](const std::stop_token& stop) {
        constexpr int stepsASecond = 10;
        for (Seconds next = steadyNow(); sleepUnlessStopped(stop, next - steadyNow());) {
            next = std::max<Seconds>(next + 1.0s / stepsASecond, steadyNow() - 1s);
            change(m_inPerSecond / stepsASecond, m_outPerSecond / stepsASecond);
        }
    });
}

void JobFlow::setRates(int inPerSecond, int outPerSecond)
{
    m_inPerSecond = inPerSecond;
    m_outPerSecond = outPerSecond;
    const std::lock_guard untilTheStepIsOver(m_turn);
}

void JobFlow::add(qint64 jobs)
{
    change(jobs, 0);
}

void JobFlow::finish(qint64 jobs)
{
    change(0, jobs);
}

void JobFlow::change(qint64 added, qint64 finished)
{
    const std::lock_guard turn(m_turn);
    finished = std::min(finished, m_added - m_finished);
    if (added + finished == 0)
        return;
    const auto id = [](const QString& number) { return say("('f' || lpad(to_hex(%1), 31, '0'))::uuid", number); };
    const QString taken = say("name = 'emails' AND id > %1 AND id <= %2", id(QString::number(m_finished)),
                              id(QString::number(m_finished + finished)));
    m_connection.execute({say("BEGIN; SET LOCAL enable_seqscan = off; INSERT INTO pgboss.job (id, name, priority, "
                              "data) SELECT %1, 'emails', n / 7 % 5, "
                              "jsonb_build_object('n', n) FROM generate_series(%2, %3) n;"
                              "UPDATE pgboss.job SET state = 'active', started_on = now() WHERE %4;"
                              "UPDATE pgboss.job SET state = 'completed', completed_on = now() WHERE %4",
                              id("n"), m_added + 1, m_added + added, taken)},
                         1h);
    m_added += added;
    m_finished += finished;
    {
        const std::lock_guard lock(m_mutex);
        m_changes.push_back({clockNow(), Instant::max(), m_added - m_finished});
    }
    m_connection.execute({"COMMIT"});
    const std::lock_guard lock(m_mutex);
    m_changes.back().committedAt = clockNow();
}

qint64 JobFlow::ready() const
{
    const std::lock_guard lock(m_mutex);
    return m_changes.back().readyAfter;
}

qint64 JobFlow::errorOf(qint64 count, Instant readAt) const
{
    // A reading is dated by when its transaction began, and its statement's snapshot comes a moment later.
    constexpr Seconds slack = 100ms;
    const std::lock_guard lock(m_mutex);
    qint64 least = std::numeric_limits<qint64>::max();
    for (size_t i = 0; i < m_changes.size(); ++i) {
        const bool wasOver = i + 1 < m_changes.size() && m_changes[i + 1].committedAt < readAt - slack;
        if (m_changes[i].sentAt <= readAt + slack && !wasOver)
            least = std::min(least, std::abs(count - m_changes[i].readyAfter));
    }
    return least;
}

} // namespace qs::test
