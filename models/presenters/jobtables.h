#pragma once

#include "models/figures/jobs.h"
#include "models/presenters/table.h"

namespace qs {

Table jobTable(const JobMatches& matches);
Table shareTable(const QString& heading, const std::vector<JobShare>& shares);

} // namespace qs
