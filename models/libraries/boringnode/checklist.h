#pragma once

#include "models/plans/plan.h"

namespace qs {

/// A lease younger than this was taken or renewed by a worker that may be running.
constexpr qint64 freshLeaseMs = 60'000;

/// Refuses while anything suggests that the queue is in use, unless `force` is set.
void requireStopped(const QStringList& signs, Plan& plan);

/// Names the plan, and lists what only the user can do.
void describeBoringnodeUpgrade(Plan& plan);

} // namespace qs
