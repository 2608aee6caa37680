#pragma once

#include "models/monitor/sourceview.h"
#include "models/presenters/table.h"

namespace qs {

/// Each system's installed schema, and what is newer.
Table versionTable(const Sample& sample);
/// The steps of each library's upgrade, with their live state.
Table checklistTable(const Sample& sample);
Table journalTable(const SourceView& monitor);

} // namespace qs
