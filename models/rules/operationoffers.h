#pragma once

#include "models/rules/rule.h"

namespace qs {

/// Offers the operation for a queue, or for one of its jobs, if its system has it. Returns whether it does.
bool offerOperation(Finding& finding, const RuleInput& input, const QueueStats& queue, JobOperation operation,
                    const QString& job = {});
/// Offers to cancel the job, or else to delete it.
void offerRemoval(Finding& finding, const RuleInput& input, const QueueStats& queue, const QString& job);
/// Offers to resume a paused queue, or to send dead letters back.
void offerRelease(Finding& finding, const RuleInput& input, const QueueStats& queue);

} // namespace qs
