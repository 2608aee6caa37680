#pragma once

#include "models/alerts/verdict.h"
#include "tests/scorecard/recording.h"

namespace qs::test {

/// What the product says at the end of a watch.
struct Diagnosis {
    Verdict verdict;
    std::vector<Alert> alerts;

    /// The open alert that leads; null if there is none.
    const Alert* root() const { return !alerts.empty() && alerts.front().isOpen() ? &alerts.front() : nullptr; }
    /// Every alert in full, closed ones too.
    QString alertText() const;
};

/// Its summary, cause, next step and evidence.
QString wordsOf(const Finding& finding);

/// Judges the samples by today's rules.
Diagnosis replay(const Recording& recording);

} // namespace qs::test
