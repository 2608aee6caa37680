#include "models/rules/backlog.h"
#include "models/rules/operationoffers.h"

namespace qs {

static Outcome judgeCrashLoops(const RuleInput& input)
{
    return forEachQueueWith(
        input, &QueueStats::attempts, [&](const QueueStats& queue, const Subject& subject, Outcome& outcome) {
            const auto& job = queue.attempts->mostUnended;
            const auto level = job ? input.level(subject, static_cast<double>(job->unended)) : std::nullopt;
            if (!job || !level)
                return;
            const QString starts = job->unended + 1 >= job->attempts
                                       ? say("has started %1 and never ended", formatCount(job->attempts, "time"))
                                       : say("has started %1, and %2 of those runs never ended",
                                             formatCount(job->attempts, "time"), formatCount(job->unended));
            outcome.firing.push_back(
                {.subject = subject,
                 .severity = *level,
                 .summary = say("%1 of %2 %3%4", describeJob(*job), subject.name, starts,
                                job->alike > 1 ? say("; so have %1", formatCount(job->alike - 1, "other job")) : ""),
                 .cause = "Its runs report no result: it kills its worker, as by running out of memory, or it takes "
                          "longer than its time limit." +
                          (job->error.isEmpty() ? QString() : say(" Its last error is \"%1\".", job->error)),
                 .nextStep = say("Cancel job %1 or move it aside. Then look in the worker's log, and for out-of-memory "
                                 "kills on its host.",
                                 job->id),
                 .evidence = {{"unended", job->unended}, {"jobs_alike", job->alike}},
                 .sql = evidenceSql("job", input, subject, job->id)});
            outcome.firing.back().addJob(*job);
            offerRemoval(outcome.firing.back(), input, queue, job->id);
        });
}

Rule jobCrashLoopRule()
{
    return {.id = "job-crash-loop",
            .defaults = {LimitUnit::Number, {.warning = 5, .hold = 2s}, true},
            .measure = "starts that never ended",
            .judge = judgeCrashLoops,
            .check = {"No job is started again and again without ending."}};
}

} // namespace qs
