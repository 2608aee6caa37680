#pragma once

#include "models/alerts/alertbook.h"

namespace qs {

/// From best to worst.
enum class Health { Healthy, Info, Unknown, Warning, Critical };

Health healthOf(Severity severity);
QString healthName(Health health);

/// A source in one sentence.
struct Verdict {
    Health health = Health::Unknown;
    QString headline;
    /// What else is wrong, and what cannot be seen.
    QString detail;
    /// The first fix for the root cause, if it has one.
    QString action;
};

/// Why the source cannot be called healthy even without an alert; empty if it can.
QString whyBlind(const Sample& sample);

Verdict verdictOf(const Sample& sample, const std::vector<Alert>& alerts);

} // namespace qs
