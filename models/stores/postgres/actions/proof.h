#pragma once

#include "models/stores/postgres/actions/pgaction.h"
#include "models/stores/postgres/actions/proofremarks.h"

#include <map>

namespace qs {

/// Takes the same measurements before and after an action.
class Proof
{
public:
    /// Measures "before", and settles which queue and statements both sides are about.
    Proof(const ActionContext& context, const Plan& plan);

    std::vector<Measurement> conclude(const ActionContext& context) const;

private:
    struct Value {
        QString text;
        std::optional<double> number;
        ProofFigure figure = ProofFigure::Other;
    };
    using Values = std::vector<std::pair<QString, Value>>;

    struct Fetch {
        QString queue;
        /// What the workers of the installed schema order by, and of its neighbour version.
        QStringList orders;
    };

    Values measure(const ActionContext& context) const;
    void measureTable(const ActionContext& context, const QueueTable& table, Values& values) const;

    Plan m_plan;
    std::map<QString, Fetch> m_fetches;
    Values m_before;
};

} // namespace qs
