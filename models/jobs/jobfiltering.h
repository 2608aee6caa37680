#pragma once

#include "models/figures/jobs.h"

namespace qs {

/// For a store that cannot filter by itself. The job needs its payload. The queue and the error's pattern are not
/// looked at.
bool passesFilter(const JobDetail& detail, const JobFilter& filter, const std::vector<FieldPath>& arguments,
                  Instant now);

} // namespace qs
