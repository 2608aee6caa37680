#pragma once

#include "models/figures/sample.h"
#include "models/history/archive.h"

namespace qs {

/// What the wall may know of a sample: its figures, and the names of queues, tables, applications and the like. The
/// wall's alerts and verdict are judged from this alone, so they cannot hold anything else.
Sample publicPartOf(const Sample& sample);
/// The same of what the history file holds: the figures, and when each marker was set.
StoredHistory publicHistoryOf(StoredHistory past);

} // namespace qs
