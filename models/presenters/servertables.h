#pragma once

#include "models/presenters/table.h"

namespace qs {

/// Blockers with those who wait for them indented beneath, then the rest, the oldest transaction first.
Table sessionTable(const Sample& sample);
Table holderTable(const Sample& sample);
Table vacuumTable(const Sample& sample);
Table indexTable(const Sample& sample);

} // namespace qs
