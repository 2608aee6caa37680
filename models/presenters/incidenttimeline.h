#pragma once

#include "models/presenters/incidentstory.h"

namespace qs {

/// Its own fixes, and what was done to the jobs of its queues while it went on.
std::vector<JournalEntry> actionsAbout(const AlertGroup& incident, const std::vector<JournalEntry>& journal);
/// The action that paused its queue, if it is about a paused queue and one did.
const JournalEntry* pauseBehind(const AlertGroup& incident, const std::vector<JournalEntry>& journal);
QString describeOutcome(const AlertGroup& incident, const std::vector<JournalEntry>& actions);

IncidentEvent eventOf(const JournalEntry& action);
IncidentEvent eventOf(const Marker& marker);
/// Oldest first. Markers and actions within the charted range get a letter.
std::vector<IncidentEvent> timelineOf(const AlertGroup& incident, const std::vector<Marker>& marks,
                                      const std::vector<JournalEntry>& actions, const JournalEntry* pause,
                                      TimeRange charted);

} // namespace qs
