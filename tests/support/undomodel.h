#pragma once

#include "tests/support/otherstores.h"

namespace qs::test {

struct UndoModelTotals {
    int commands = 0;
    int killed = 0;
    int failed = 0;
    int jobs = 0;
    /// Deleted on request, and listed by the undo in place of being restored.
    int unsettled = 0;
};

/// Plays one seed's random deletes, cancels, retries and undos, with kills, cut connections and a full disk, beside
/// workers. Then it undoes every run. Throws an Error with the steps if a job ran more often than was asked, or is gone
/// without a word.
void playUndoModel(AnyStore& store, quint32 seed, UndoModelTotals& totals);

} // namespace qs::test
