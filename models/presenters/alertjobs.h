#pragma once

#include "models/monitor/sourceview.h"

namespace qs {

/// The jobs that an alert is about; none if it is about a table or the server, or the source cannot list jobs.
std::optional<JobFilter> jobsOfAlert(const Alert& alert, const SourceView& source);
/// Those of the alert that a verdict's headline states.
std::optional<JobFilter> jobsOfVerdict(const Verdict& verdict, const SourceView& source);
/// A fix that an alert offers. A retry or a sending back takes that alert's failures, and no older or later ones.
ActionRequest fixOfAlert(const Alert& alert, const QString& action);
/// The same for a request that comes without its alert: it goes by the latest that offers it, if one does.
ActionRequest withinItsIncident(const ActionRequest& request, const SourceView& source);

} // namespace qs
