#pragma once

#include "models/sample/units.h"

#include <QMap>

#include <optional>

namespace qs {

enum class LimitUnit { None, Duration, Number };

/// A rule's thresholds, in seconds where its unit is Duration.
struct Limits {
    double warning = 0;
    /// Unset where no size of the figure makes it critical.
    std::optional<double> critical;
    /// How long the condition must last before the alert opens.
    Seconds hold{};
    bool enabled = true;
};

struct RuleSettings {
    LimitUnit unit = LimitUnit::None;
    Limits limits;
    bool allowsQueueOverrides = false;
    QMap<QString, Limits> byQueueName;

    Limits forQueue(const QString& name) const { return byQueueName.value(name, limits); }
};

/// Keyed by rule id.
using RuleBook = QMap<QString, RuleSettings>;

} // namespace qs
