#pragma once

#include "models/figures/jobs.h"

namespace qs {

/// What a finder hands out for a job as it is stored.
JobDetail maskedDetail(const JobDetail& stored);

} // namespace qs
