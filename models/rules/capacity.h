#pragma once

#include "models/history/history.h"

namespace qs {

/// The work before a queue's workers, with that of the queues that share them.
struct Workload {
    /// Where the slots are not known, the unit is all of the present workers together.
    enum Unit { Slots, PresentWorkers };

    Unit unit = Slots;
    /// The units that new jobs take up.
    double arriving = 0;
    /// What one unit would need for the jobs that are ready.
    Seconds waiting{};
    /// No slot was seen to work flat out, so the pause between two of its jobs is left out.
    bool isLowerBound = false;

    /// Empty if the backlog would never clear.
    std::optional<Seconds> timeToClear(double units) const;
    double unitsToClearIn(Seconds time) const { return arriving + waiting / time; }
};

/// A slot runs one job at a time. By Little's law, the busy slots are the jobs a second times their run time.
struct Capacity {
    /// The mean number of running jobs.
    Reading<double> busySlots;
    /// Exact from the library's registry, and an estimate from a level count of running jobs while others wait.
    Count slotCount;
    /// To keep up with this queue's arrivals.
    Reading<double> slotsNeeded;
    /// The mean, of late.
    std::optional<Seconds> runTime;
    /// The other queues that the same slots serve.
    qsizetype sharedWith = 0;
    /// Of the slots' time, while jobs wait for them.
    std::optional<double> idleShare;
    /// Unavailable where no time can be promised.
    Reading<Workload> workload;
    /// Something other than the number of slots holds the jobs up; the workload's reason says what.
    bool isHeldUp = false;
};

/// One for each queue of the latest sample, in its order. The interval is that between two polls.
std::vector<Capacity> capacitiesOf(const History& history, Seconds interval);

} // namespace qs
