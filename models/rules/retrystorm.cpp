#include "models/rules/backlog.h"
#include "models/rules/operationoffers.h"

namespace qs {

namespace {

/// No library's default allows this many.
constexpr qint64 endlessAttempts = 100;

QString withError(const NamedJob& job, const char* pattern)
{
    return job.error.isEmpty() ? QString() : say(pattern, job.error);
}

std::optional<Finding> findStorm(const RuleInput& input, const QueueStats& queue, const Subject& subject)
{
    const Attempts& attempts = queue.attempts.value();
    if (!attempts.retried || !queue.retrying.isKnown())
        return std::nullopt;
    const auto retrying = static_cast<double>(queue.retrying.value());
    const auto level = input.level(subject, retrying);
    // A busy queue always has some jobs that failed once, and those pass at their next try.
    const bool fewOfAll = input.bounds(queue.jobsOut).provesAbove(retrying * 10 / 300);
    if (!level || (fewOfAll && !input.level(subject, static_cast<double>(attempts.failedRepeatedly))))
        return std::nullopt;
    NamedJob job = *attempts.retried;
    // Errors that differ in their ids and addresses are one.
    const JobSample failing = queue.mix.valueOr({}).failing;
    for (const CommonValue& common : failing.shares) {
        if (common.by == CommonValue::Error && common.share * retrying > static_cast<double>(job.alike) * 1.5) {
            job.error = common.value;
            job.alike = qRound64(common.share * retrying);
        }
    }
    Finding finding{
        .subject = subject,
        .severity = *level,
        .summary =
            say("%1 jobs of %2 have failed and wait for a retry%3", formatReading(queue.retrying), subject.name,
                withError(job, job.alike * 2 > queue.retrying.value() ? ", most with \"%1\"" : ", some with \"%1\"")),
        .cause = say("They do not count as failed until their attempts run out. One of them is %1, after %2.",
                     describeJob(job), formatCount(job.attempts, "attempt")),
        .nextStep = "Mend what the error names before the attempts run out. Look at the last deploy, and at the "
                    "services that the jobs call.",
        .evidence = {{"retrying", queue.retrying},
                     {"with_this_error", job.alike},
                     {"failed_three_times", attempts.failedRepeatedly}},
        .sql = evidenceSql("job", input, subject, job.id)};
    finding.addJob(*attempts.retried);
    if (input.bounds(queue.ready).provesAtMost(queue.retrying.value() * 2) &&
        input.bounds(queue.jobsOut).provesAbove(0))
        finding.delays = {queue.id};
    return finding;
}

Outcome judgeRetries(const RuleInput& input)
{
    return forEachQueueWith(
        input, &QueueStats::attempts, [&](const QueueStats& queue, const Subject& subject, Outcome& outcome) {
            if (const auto storm = findStorm(input, queue, subject))
                return outcome.firing.push_back(*storm);
            const auto& job = queue.attempts->mostRetried;
            if (!job || job->attempts < endlessAttempts || job->unended * 2 > job->attempts)
                return;
            outcome.firing.push_back(
                {.subject = subject,
                 .summary = say("%1 of %2 has been tried %3 and keeps failing%4", describeJob(*job), subject.name,
                                formatCount(job->attempts, "time"), withError(*job, " with \"%1\"")),
                 .cause = "Nothing limits its attempts, so it never counts as failed.",
                 .nextStep =
                     say("Cancel job %1 or mend its error, and give such jobs a limit on their attempts.", job->id),
                 .sql = evidenceSql("job", input, subject, job->id)});
            outcome.firing.back().addJob(*job);
            offerRemoval(outcome.firing.back(), input, queue, job->id);
            if (input.bounds(queue.ready).provesAtMost(1))
                outcome.firing.back().delays = {queue.id};
        });
}

} // namespace

Rule retryStormRule()
{
    return {.id = "retry-storm",
            .defaults = {LimitUnit::Number, {.warning = 50, .hold = 4s}, true},
            .measure = "retrying jobs",
            .judge = judgeRetries,
            .check = {"Few jobs wait for a retry, and none is retried without end.", true}};
}

} // namespace qs
