#include "models/libraries/boringnode/boringnodestore.h"

namespace qs {

void addScheduleTasks(const BoringnodeState& state, std::vector<PeriodicTask>& tasks)
{
    // They all wait for the same workers, so the first speaks for the rest.
    const auto late =
        std::find_if(state.schedules.begin(), state.schedules.end(), [](auto& each) { return each.isOverdue(); });
    if (late != state.schedules.end())
        tasks.push_back({"schedule " + late->id, -late->nextRunIn.value_or(0s), late->allowedLateness()});
}

Sample BoringnodeStore::poll()
{
    const Seconds started = steadyNow();
    // Its figures say how old they are.
    if (!m_pace.isDue(started) && m_last.discovered) {
        m_last.at = clockNow();
        m_last.cost.isRationed = true;
        return m_last;
    }
    Sample sample;
    try {
        read(sample);
        sample.discovered = true;
        sample.cost.coreShare = m_cost.add(m_spent += steadyNow() - started, steadyNow());
        // Connecting and the first scan happen once, and must not starve the polls after them.
        if (m_last.discovered)
            m_pace.spend(steadyNow() - started, steadyNow());
    } catch (const std::exception& error) {
        disconnect();
        m_flows.clear();
        m_lastPollMs.reset();
        ++m_epoch;
        sample = {.connectionError = QString::fromUtf8(error.what())};
    }
    sample.at = clockNow();
    sample.epoch = m_epoch;
    return m_last = sample;
}

void BoringnodeStore::addTable(const QString& name, const Reading<BoringnodeState>& state, const QString& error,
                               Sample& sample) const
{
    TableStats table{.system = "boringnode", .name = name, .error = error};
    table.liveTuples = table.deadTuples = table.vacuumThreshold = Count::notApplicable("only PostgreSQL has them");
    table.consumers = decltype(table.consumers)::notApplicable("this store does not show what its clients ran");
    if (state.isKnown()) {
        std::vector<PeriodicTask> tasks;
        addScheduleTasks(state.value(), tasks);
        table.periodicTasks = decltype(table.periodicTasks)::exact(tasks);
        table.schema = Reading<SchemaState>::exact({.boringnode = state.value()});
    } else {
        sample.blindSpots.push_back({"the schedules", state.reason()});
    }
    if (!error.isEmpty())
        sample.blindSpots.push_back({"jobs in " + name, error});
    sample.tables.push_back(table);
}

/// These stores keep no counters. A job that comes and goes between two polls is not seen, so rates are lower bounds.
void BoringnodeStore::addQueue(Counts counts, Sample& sample)
{
    QueueStats& queue = counts.stats;
    queue.fetch = Reading<FetchCost>::notApplicable("measured on PostgreSQL only");
    const bool exact = queue.ready.isExact() && queue.scheduled.isExact();
    Flow flow{steadyNow(), exact ? Count::exact(queue.ready.value() + queue.scheduled.value()) : Count()};
    std::deque<Flow>& flows = m_flows[queue.id];
    if (!flows.empty()) {
        const Flow& last = flows.back();
        const bool comparable = exact && last.waiting.isKnown();
        const qint64 growth = comparable ? flow.waiting.value() - last.waiting.value() : 0;
        const qint64 out = std::max({qint64(0), counts.finished, comparable ? counts.arrived - growth : 0});
        flow.out = last.out + out;
        flow.in = last.in + std::max(counts.arrived, comparable ? growth + out : 0);
    }
    flows.push_back(flow);
    while (flows.size() > 2 && flow.at - flows[1].at >= 10s)
        flows.pop_front();
    const double span = (flow.at - flows.front().at).count();
    const bool rated = span > 0 && queue.ready.isKnown();
    queue.jobsIn = rated ? Rate::atLeast(static_cast<double>(flow.in - flows.front().in) / span)
                         : Rate::unavailable("needs a second poll");
    queue.jobsOut = rated ? Rate::atLeast(static_cast<double>(flow.out - flows.front().out) / span) : queue.jobsIn;
    sample.queues.push_back(std::move(queue));
}

qint64 BoringnodeStore::sinceLastPoll(qint64 nowMs)
{
    return std::exchange(m_lastPollMs, nowMs).value_or(nowMs);
}

} // namespace qs
