#pragma once

#include "models/presenters/table.h"
#include "models/sample/jobs.h"

namespace qs {

/// Blockers with those who wait for them indented beneath, then the rest, the oldest transaction first.
Table sessionTable(const Sample& sample);
Table holderTable(const Sample& sample);
Table vacuumTable(const Sample& sample);
Table indexTable(const Sample& sample);
Table workerTable(const Sample& sample);
Table jobTable(const JobPage& page);
Table shareTable(const QString& heading, const std::vector<JobShare>& shares);

} // namespace qs
