#pragma once

#include "models/db/budget.h"
#include "models/db/route.h"
#include "models/stores/pace.h"
#include "models/stores/store.h"

#include <deque>
#include <map>

namespace qs {

/// Adds a task if a schedule is overdue.
void addScheduleTasks(const BoringnodeState& state, std::vector<PeriodicTask>& tasks);

/// What watching @boringnode/queue on MySQL, SQLite and Redis has in common.
class BoringnodeStore : public Store
{
public:
    Sample poll() override;
    void rest(Seconds length) override { sleepUnlessStopped(m_stop, length); }
    JobPage browse(const JobQuery&) override { throw Error("Jobs can be browsed on PostgreSQL only."); }

protected:
    /// A pending job's score is its priority times this, plus when it was queued.
    static constexpr qint64 priorityStep = 10'000'000'000'000;
    static constexpr int mostQueues = 2000;

    struct Counts {
        QueueStats stats;
        /// Since the last poll: jobs queued that are still pending, and jobs finished that are kept.
        qint64 arrived = 0;
        qint64 finished = 0;
    };

    BoringnodeStore(Route route, std::stop_token stop)
        : m_route(std::move(route)), m_endpoint(std::get<Endpoint>(m_route.place())), m_stop(std::move(stop))
    {
    }

    /// Connects if need be. Any exception counts as a lost connection.
    virtual void read(Sample& sample) = 0;
    virtual void disconnect() = 0;

    void addTable(const QString& name, const Reading<BoringnodeState>& state, const QString& error,
                  Sample& sample) const;
    void addQueue(Counts counts, Sample& sample);
    /// The store's clock at the poll before; at the first, now.
    qint64 sinceLastPoll(qint64 nowMs);

    Route m_route;
    Endpoint m_endpoint;
    std::stop_token m_stop;

private:
    struct Flow {
        Seconds at;
        Count waiting;
        qint64 in = 0;
        qint64 out = 0;
    };

    Pace m_pace{Budget::share};
    Seconds m_spent{};
    CostMeter m_cost;
    Sample m_last;
    int m_epoch = 0;
    std::optional<qint64> m_lastPollMs;
    std::map<QueueId, std::deque<Flow>> m_flows;
};

} // namespace qs
