#pragma once

#include "models/presenters/incidentplots.h"

namespace qs {

/// Charts that take the width of their box, with text that keeps its size. They need incident.css, and no script.
QString plotsHtml(const IncidentPlots& charts);
QString barsHtml(const std::vector<FindingBar>& bars);

} // namespace qs
