#pragma once

#include "models/presenters/table.h"
#include "models/sample/jobs.h"

namespace qs {

Table jobTable(const JobMatches& matches);
Table shareTable(const QString& heading, const std::vector<JobShare>& shares);

} // namespace qs
