#pragma once

#include "models/monitor/sourceview.h"

namespace qs {

/// How a source is watched, what that costs, and when it was last read.
QString watchStatus(const SourceView& monitor);

} // namespace qs
