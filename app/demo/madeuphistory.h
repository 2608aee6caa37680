#pragma once

#include "models/figures/units.h"

namespace qs {

/// Writes six calm hours of the demo's queues up to now, and their times of a day and a week ago.
void writeMadeUpHistory(const QString& path, const QString& source);

} // namespace qs
