#pragma once

#include "models/explain/scope.h"
#include "models/figures/observation.h"

#include <functional>

namespace qs {

/// One statement's part in the time of the workers, or of the producers.
struct TimeSpent {
    /// With the wait that it was seen in most, and the sessions of all its waits.
    SessionWork work;
    double usualSessions = 0;
    double share = 0;
    std::optional<StatementCost> cost;
    /// Of its sessions, those in any other wait.
    double otherwise = 0;

    /// "waiting for a lock in `UPDATE …`, behind pid 12 (…)"
    QString doing() const;
    Observation observation() const;
    QString nextStep() const;
};

struct WorkerTime {
    /// The largest share first.
    std::vector<TimeSpent> statements;
    /// The share that is spent in no statement or transaction. Empty if that cannot be told.
    std::optional<double> outside;
};

/// Tells the work of a table's workers, of which `busy` run a job, from that of other clients.
std::function<bool(const SessionWork&)> workersAmong(const SessionActivity& activity, const QString& table,
                                                     double busy);
/// Where the time of a table's workers goes. It is as much as their slots that run a job or fetch one.
WorkerTime workerTimeOf(const Scope& scope);
/// The table's enqueues, all together, under the statement that takes longest.
std::optional<TimeSpent> enqueueTimeOf(const Scope& scope);

/// The statement that a table's workers really fetch with, if the server keeps statistics of it.
std::optional<StatementCost> realFetchOf(const Sample& sample, const QString& table);

} // namespace qs
