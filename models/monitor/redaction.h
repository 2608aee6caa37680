#pragma once

#include "models/figures/sample.h"

namespace qs {

/// What the wall may know of a sample: its figures, and the names of queues, tables, applications and the like. The
/// wall's alerts and verdict are judged from this alone, so they cannot hold anything else.
Sample publicPartOf(const Sample& sample);

} // namespace qs
