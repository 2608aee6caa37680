#pragma once

#include "models/rules/rule.h"

namespace qs {

/// What is known of the workers of one queue.
struct Workforce {
    enum State {
        /// Nothing shows whether there are any.
        Unseen,
        /// No session was seen to fetch, which a pooled or a busy worker can hide.
        NoneSeen,
        /// Shown not to be there.
        Absent,
        /// The registry lists workers, and none for this queue.
        ServeOthers,
        Present,
    };
    State state = Unseen;
    /// The evidence, as a sentence.
    QString description;
    /// What the workers serve instead.
    QString otherQueues;
    /// One of them has fetched, or sent a heartbeat, within a minute.
    bool isActive = false;

    bool isMissing() const { return state == Absent || state == ServeOthers; }
};

Workforce workforceOf(const RuleInput& input, const QueueStats& queue);

} // namespace qs
