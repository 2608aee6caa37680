#pragma once

#include "models/systems/layout.h"

namespace qs {

/// The rows in one state.
struct StateFilter {
    enum State { Waiting, Running, Failed };

    State state = Waiting;
    /// For a running or failed job, only `where` is set.
    WaitingKind kind;

    /// "ready", "running" or "failed".
    QString name() const;
    /// Each kind of waiting, and then the other states that the table has.
    static std::vector<StateFilter> allOf(const Layout& layout);
};

} // namespace qs
