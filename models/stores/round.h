#pragma once

#include "models/stores/batch.h"

#include <QSet>

namespace qs {

class StoreSession;

/// What a request is for, which decides the part of the budget that pays for it.
enum class Purpose {
    /// The server's own state and the change counters. Every poll reads them.
    Vital,
    /// An estimate that stands in for a slow count during an incident, and so must not wait for that to be paid off.
    Estimate,
    /// Jobs, and which tables hold them.
    Count,
    /// What explains the counts, and second looks at what seems unchanged.
    Detail,
    /// A look between polls, made only with what nothing else wants.
    SessionSample,
};

/// A batch that a reader would like to have run. The poller may leave it out, and the reader then asks again later.
struct Request {
    Purpose purpose = Purpose::Count;
    /// Empty if it has never run.
    std::optional<Seconds> lastCost;
    /// Among requests that wait for the same part of the budget, the greatest goes first.
    double rank = 0;
    std::function<Batch()> prepare;
    std::function<void(const Reply&)> take;
};

/// One round trip of a poll, while the readers fill it.
struct Round {
    /// Counts the polls of this connection.
    int poll = 0;
    /// When the poll began.
    Instant now;
    /// The share of a server core that watching may take at present.
    double share = 1;
    /// Tables that have a queue in trouble.
    QSet<QString> urgentTables;

    std::vector<Request> requests;
    /// Something is read less often than it changes, to keep within the budget.
    bool isRationed = false;
};

/// Runs a reader on a session of the caller's until it wants nothing more, with no budget.
void readToEnd(StoreSession& session, const std::function<void(Round&)>& prepare);

} // namespace qs
