#pragma once

#include "models/presenters/incidentsummary.h"

namespace qs {

struct ReportSection {
    IncidentSummary summary;
    /// A PNG for each of the summary's queues.
    std::vector<QByteArray> charts;
};

/// A page that needs no other file and runs no script.
QString reportHtml(const std::vector<ReportSection>& sections);

} // namespace qs
