#pragma once

#include "models/stores/counts/counted.h"
#include "models/stores/postgres/counting/tablesize.h"
#include "models/stores/sql/statefilter.h"

namespace qs {

/// How to go through an index.
enum class IndexWalk {
    /// Each queue by itself. Asking in the fetch's order steers the planner to the fetch index.
    InFetchOrder,
    ByQueue,
    /// Where no index leads with the queue.
    Together,
};

/// One count of one state.
struct IndexCount {
    StateFilter filter;
    IndexWalk walk = IndexWalk::ByQueue;
    QStringList queues;
    /// Of rows, for each queue or for all together.
    std::optional<qint64> limit;
    /// The time of the count before, in seconds since 1970.
    double since = 0;

    Statement statement(const QueueTable& table) const;
    /// A count that reaches the limit is a lower bound.
    Query<Counted> query(const QueueTable& table) const;
};

/// The walks that read no row outside their state, if there are any. A LIMIT bounds rows and not work, so a count runs
/// only if its plan shows that.
struct IndexPlan {
    std::optional<IndexWalk> limited;
    std::optional<IndexWalk> whole;

    bool isServed() const { return limited.has_value(); }
    static Query<IndexPlan> query(const QueueTable& table, const TableSize& size, const StateFilter& filter);
};

/// The statement that lists the queues through an index, if one can.
Query<std::optional<Statement>> queueNamesPlanQuery(const QueueTable& table, const TableSize& size);

/// Whether to offer a partial index for just these rows. Its condition cannot depend on the time or on another table.
bool couldBeIndexed(const StateFilter& filter, const Layout& layout);

} // namespace qs
