#pragma once

#include "models/sample/jobs.h"

namespace qs {

/// What a finder hands out for a job as it is stored.
JobDetail maskedDetail(const JobDetail& stored);

} // namespace qs
