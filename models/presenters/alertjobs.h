#pragma once

#include "models/monitor/sourceview.h"

namespace qs {

/// The jobs that an alert is about; none if it is about a table or the server, or the source cannot list jobs.
std::optional<JobFilter> jobsOfAlert(const Alert& alert, const SourceView& source);
/// Those of the alert that a verdict's headline states.
std::optional<JobFilter> jobsOfVerdict(const Verdict& verdict, const SourceView& source);

} // namespace qs
