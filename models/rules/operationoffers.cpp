#include "models/rules/operationoffers.h"

namespace qs {

bool offerOperation(Finding& finding, const RuleInput& input, const QueueStats& queue, JobOperation operation,
                    const QString& job)
{
    if (!input.history.sqlOf(queue.id.table).operations.has(operation))
        return false;
    const QString target = input.sample().labelOf(queue.id);
    finding.actions << (job.isEmpty() ? actionKindOf(operation) + ':' + target
                                      : singleJobAction(operation, job, target));
    return true;
}

void offerRemoval(Finding& finding, const RuleInput& input, const QueueStats& queue, const QString& job)
{
    if (!offerOperation(finding, input, queue, JobOperation::Cancel, job))
        offerOperation(finding, input, queue, JobOperation::Delete, job);
}

void offerRelease(Finding& finding, const RuleInput& input, const QueueStats& queue)
{
    if (queue.paused || queue.deadLetter)
        offerOperation(finding, input, queue, queue.paused ? JobOperation::Resume : JobOperation::Redrive);
}

} // namespace qs
