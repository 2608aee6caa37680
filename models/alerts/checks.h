#pragma once

#include "models/rules/rule.h"

namespace qs {

/// What one rule made of the latest poll.
struct CheckResult {
    /// From least to most in need of attention.
    enum State { NotApplicable, Passed, Unknown, Firing };

    QString rule;
    State state = Unknown;
    /// As a sentence.
    QString why;
    bool isImportant = false;
    /// What it could not judge. With none, an unknown check could judge nothing.
    std::vector<Subject> unseen;
    /// What it has found, whether or not the alert has opened yet.
    std::vector<Subject> found;

    /// Whether it looked at this subject, and found nothing.
    bool rulesOut(const Subject& subject) const;
};

/// "passed", "firing", "unknown" or "not-applicable".
QString checkStateName(CheckResult::State state);

/// Runs a rule as far as it can judge this sample. Throws what the rule throws.
Outcome judgeWithinScope(const Rule& rule, const RuleInput& input);

CheckResult checkOf(const Rule& rule, const Outcome& outcome, bool isEnabled);

/// For an alert that nothing explains: that its cause was not found, and what was ruled out.
QString describeSearch(const QString& rule, const Subject& subject, const std::vector<CheckResult>& checks);

} // namespace qs
