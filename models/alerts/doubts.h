#pragma once

#include "models/figures/bounds.h"
#include "models/figures/sample.h"

namespace qs {

/// Why a queue cannot be called well although it has figures: its depth or its age is old, or only a lower bound.
std::optional<BlindSpot> doubtAbout(const QueueStats& queue, const Freshness& freshness);

/// Some count, or a figure of an important check, has not had its first turn yet. Waiting will bring it.
bool awaitsFirstReading(const Sample& sample);

} // namespace qs
