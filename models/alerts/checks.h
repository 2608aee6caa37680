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
};

/// "passed", "firing", "unknown" or "not-applicable".
QString checkStateName(CheckResult::State state);

/// Runs a rule as far as it can judge this sample. Throws what the rule throws.
Outcome judgeWithinScope(const Rule& rule, const RuleInput& input);

CheckResult checkOf(const Rule& rule, const Outcome& outcome, bool isEnabled);

} // namespace qs
