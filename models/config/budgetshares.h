#pragma once

namespace qs {

/// How much of one server core watching a source may take.
struct BudgetShares {
    double calm = 0.01;
    /// While a queue is behind or changing fast, an alert is open, or `check` runs.
    double incident = 0.1;

    bool operator==(const BudgetShares&) const = default;
};

} // namespace qs
