#pragma once

#include "models/monitor/fleet.h"

namespace qs {

/// The text exposition format. A figure that is unknown or stale is left out, never given as zero.
QString prometheusText(const Fleet& fleet);

} // namespace qs
