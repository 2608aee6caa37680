#pragma once

#include "models/figures/jobtimes.h"
#include "models/figures/queuestats.h"

#include <QMap>

#include <optional>

namespace qs {

enum class LimitUnit { None, Duration, Number, WaitTarget };

/// A rule's thresholds, in seconds where its unit is Duration.
struct Limits {
    double warning = 0;
    /// Unset where no size of the figure makes it critical.
    std::optional<double> critical;
    /// How long the condition must last before the alert opens.
    Seconds hold{};
    bool enabled = true;
    /// In place of thresholds, where its unit is WaitTarget.
    std::optional<WaitTarget> target;
};

struct RuleSettings {
    LimitUnit unit = LimitUnit::None;
    Limits limits;
    bool allowsQueueOverrides = false;
    QMap<QString, Limits> byQueueName;

    Limits forQueue(const QString& name) const { return byQueueName.value(name, limits); }
    /// "SCHEMA.NAME" wins over the bare name.
    Limits forQueue(const QueueId& id) const
    {
        return byQueueName.isEmpty() ? limits : byQueueName.value(id.withSchema(), forQueue(id.name));
    }
    bool hasThresholds() const { return unit == LimitUnit::Duration || unit == LimitUnit::Number; }
};

/// Keyed by rule id.
using RuleBook = QMap<QString, RuleSettings>;

} // namespace qs
