#pragma once

#include "models/stores/counts/counted.h"
#include "models/stores/pacedquery.h"
#include "models/stores/sql/queuetable.h"

namespace qs {

/// What is known of a table before its jobs are counted.
struct CountContext {
    const QueueTable& table;
    Changes changes;
    /// The queues that are known to be in it, and whether a list says that there are no others.
    QStringList queues;
    bool knowsAllQueues = false;
    /// Jobs a second in and out of the whole table, where the server's counters show them.
    std::optional<double> traffic;
    double deletesPerSecond = 0;
};

/// Counts one table's jobs, in the way that suits its kind of store.
class JobCounter
{
public:
    virtual ~JobCounter() = default;

    virtual void prepare(Round& round, const CountContext& context) = 0;
    /// The best that it has. A queue may be named with no figure known.
    virtual Counted figures(Instant now) const = 0;
    /// Why figures are missing, if they are.
    virtual QString whyUnknown() const = 0;
    virtual bool isLocked() const = 0;
    /// It has tried every way of counting once.
    virtual bool hasStarted() const = 0;
    /// Of one count.
    virtual Seconds cost() const = 0;
};

/// Whether time, or something outside the table, can move a row into or out of this condition.
bool dependsOnMoreThanTheRow(const QString& condition);

} // namespace qs
