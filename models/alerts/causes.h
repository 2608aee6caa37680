#pragma once

#include "models/alerts/alertbook.h"

namespace qs {

/// Whether the first finding can account for the second.
bool explains(const Alert& cause, const Alert& symptom);

/// It tells that jobs wait, and seldom why.
bool isAboutWaiting(const QString& rule);
/// It says that jobs fail, and not why.
bool isAboutFailures(const QString& rule);
/// Smaller for a likelier cause.
int causeRank(const QString& rule);

/// Gives each open alert its causes, puts the release of a held horizon before the fixes that it would defeat, and
/// orders the open ones: each root cause, worst first, then its symptoms.
void linkCauses(std::vector<Alert>& alerts);

} // namespace qs
