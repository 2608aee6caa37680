#pragma once

#include "models/presenters/overview.h"

namespace qs {

/// The four figures of a PostgreSQL server that can slow all its queues.
std::vector<FigureCard> serverSignalsOf(SourceView& monitor, TimeRange range);

} // namespace qs
