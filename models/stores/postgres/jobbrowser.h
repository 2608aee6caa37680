#pragma once

#include "models/sample/jobs.h"
#include "models/stores/postgres/discovery.h"

namespace qs {

JobPage browseJobs(PgConnection& connection, const QueueTable& table, const JobQuery& query);

} // namespace qs
