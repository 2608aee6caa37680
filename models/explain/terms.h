#pragma once

#include "models/explain/scope.h"
#include "models/figures/observation.h"

namespace qs {

/// A queue's flow over some time. Jobs leave at: slots ÷ (run time + fetch time) × the useful share.
struct Flow {
    double arrivals = 0;
    /// Runs that end each second, whatever their result.
    double runs = 0;
    /// The mean number of slots that run a job, and that are inside a fetch.
    double busy = 0;
    double fetching = 0;
    /// The share of runs that are not repeats.
    double useful = 1;
};

enum class Term { Arrivals, Slots, FetchTime, RunTime, UsefulShare, Unexplained };

struct TermChange {
    Term term = Term::Unexplained;
    double before = 0;
    double now = 0;
    /// Of the backlog's growth.
    double share = 0;
    /// Too few jobs were caught running to say how long they used to take.
    bool isBeforeRough = false;

    /// Further than chance moves it.
    bool hasMoved() const;
    Observation observation() const;
};

/// Splits a backlog's measured growth, in jobs a second, among the terms, the largest share first. The shares add up
/// to one. A term that moved the other way only softens the rest, and gets none.
std::vector<TermChange> splitGrowth(const Flow& before, const Flow& now, double growth);

struct Flows {
    std::optional<Flow> before;
    std::optional<Flow> now;
    /// Empty without both, or while the backlog does not grow.
    std::vector<TermChange> terms;
};

Flows flowsOf(const Scope& scope);

} // namespace qs
