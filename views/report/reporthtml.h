#pragma once

#include "models/presenters/incidentplots.h"
#include "models/presenters/incidentsummary.h"

namespace qs {

struct ReportSection {
    IncidentSummary summary;
    /// For each of the summary's incidents, and then for each of its queues.
    std::vector<IncidentPlots> charts;
};

/// One incident's page, for the inside of <main>. Everything from a server or a person is escaped.
QString incidentHtml(const IncidentStory& story, const IncidentPlots& charts, const QString& anchor = "incident");
/// The same for stretches of time, with a page for each incident.
QString reportHtml(const std::vector<ReportSection>& sections);
/// A file that needs no other and runs no script.
QString standaloneHtml(const QString& title, const QString& mainHtml, const QString& css);

} // namespace qs
