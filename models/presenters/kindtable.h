#pragma once

#include "models/history/history.h"
#include "models/presenters/table.h"

namespace qs {

/// Each kind of job in the last five minutes, beside its earlier times. What got worse comes first.
Table kindTable(const Sample& sample, const TimesByKind& earlier);

} // namespace qs
