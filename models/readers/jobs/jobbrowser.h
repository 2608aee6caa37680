#pragma once

#include "models/readers/queues/discovery.h"
#include "models/sample/jobs.h"

namespace qs {

/// One page of a queue's jobs on PostgreSQL. Throws an Error if its table is not among those found.
Query<JobPage> jobPageQuery(const Discovery& discovery, const JobQuery& query);

} // namespace qs
