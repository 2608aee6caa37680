#pragma once

#include "models/explain/explainer.h"
#include "models/rules/finding.h"

namespace qs {

/// Measures what a rule has found, unless the rule did that itself.
void addExplanation(const QString& rule, Finding& finding, const Sample& sample, Explainer& explainer);
/// For a finding that no other alert explains: puts the measured cause into its words, or says that none was found.
void tellMeasuredCause(const QString& rule, Finding& finding);

/// A finding's summary and cause without those additions, for a page that shows the measurements by themselves.
QString ownSummary(const Finding& finding);
QString ownCause(const Finding& finding);

} // namespace qs
