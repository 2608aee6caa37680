#pragma once

#include "models/figures/queuestats.h"

#include <QJsonObject>

namespace qs {

/// Adds a queue's wait and run times, its kinds and its wait target to its JSON.
void addTimesJson(QJsonObject& json, const QueueStats& queue, const std::optional<WaitTarget>& target);

} // namespace qs
