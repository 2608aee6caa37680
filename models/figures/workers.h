#pragma once

#include "models/figures/units.h"

#include <optional>
#include <vector>

namespace qs {

/// Slots of one process that take their jobs from the same queues.
struct SlotPool {
    /// In the form of Consumer::queues.
    QString queues;
    int size = 0;

    bool serves(const QString& queue) const;
};

/// A process that takes a table's jobs, from the library's registry or from its sessions.
struct Consumer {
    QString name;
    QString queues;
    int connections = 0;
    bool listens = false;
    std::optional<Seconds> sinceFetch;
    std::optional<Seconds> sinceEnqueue;
    /// Polls at which it was seen to have fetched anew.
    int fetchSightings = 0;
    /// How often the average other consumer has been seen to fetch since this one last was.
    int fetchesMissed = 0;
    Seconds watchedFor{};
    /// From a registry only.
    std::optional<Seconds> sinceHeartbeat;
    bool heartbeatMissed = false;

    enum Origin {
        Sessions,
        Registry,
        /// The library only notes that some process serves a queue.
        QueueHeartbeat,
    };
    Origin origin = Sessions;
    std::optional<Seconds> sinceStart;
    /// Of its library, where the registry has that.
    QString version;
    /// The application_name of its sessions, likewise.
    QString application;
    /// Likewise.
    std::vector<SlotPool> pools;

    /// By its list of queues: names, or prefixes that end in *, with - before a list of exclusions and ; between
    /// pools. Empty where it has no list.
    std::optional<bool> serves(const QString& queue) const;
};

} // namespace qs
