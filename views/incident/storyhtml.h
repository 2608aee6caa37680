#pragma once

#include "models/presenters/incidentstory.h"

namespace qs {

// The parts of the window's incident page that are text, as Qt's rich text. Everything from a server is escaped.

QString timelineRichText(const IncidentStory& story);
QString actionsRichText(const IncidentStory& story);
QString evidenceRichText(const IncidentStory& story);

} // namespace qs
