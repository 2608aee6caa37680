#pragma once

#include "models/figures/jobs.h"

namespace qs {

/// A job's times, facts and attempts, escaped and of bounded length. Its private data is left out.
QString jobDetailHtml(const JobDetail& detail, Instant now);

} // namespace qs
