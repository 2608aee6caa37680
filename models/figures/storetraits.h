#pragma once

#include <QString>

namespace qs {

/// What a store shows, and how advice about it is worded. The defaults are PostgreSQL's.
struct StoreTraits {
    /// The folder of sql/ that has its statements for the user to paste; empty if it has none.
    QString evidence = "evidence";
    /// What to try if no queue is found.
    QString noQueueHint =
        "describe your own table under [[system]] in the config file, or with Sources → Watch another table";
    /// For the table %1 and its column %2, and what that costs.
    QString widenColumn = "ALTER TABLE %1 ALTER %2 TYPE bigint;";
    QString wideningCost = "That rewrites the table and locks it meanwhile.";
    /// Ids come from sequences, which have limits of their own.
    bool hasSequences = true;
    bool namesEveryLockHolder = true;
};

} // namespace qs
