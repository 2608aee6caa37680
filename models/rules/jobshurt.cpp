#include "models/explain/changes.h"
#include "models/explain/makeup.h"
#include "models/explain/timespent.h"
#include "models/figures/format.h"
#include "models/rules/backlog.h"

#include <cmath>

namespace qs {

namespace {

/// The trouble as the first of its findings, and then the cause if one was measured.
Finding hurt(const Subject& subject, const QString& text, const QString& nextStep, Explanation explanation)
{
    explanation.findings.insert(explanation.findings.begin(), {Observation::Hurt, text});
    return {.subject = subject, .summary = text, .nextStep = nextStep, .explanation = std::move(explanation)};
}

QString jobsOf(const QString& kind, const QueueStats& queue)
{
    return kind.isEmpty() || kind == queue.id.name ? "jobs" : kind + " jobs";
}

QString withErrorOf(const QueueStats& queue)
{
    const QString error = commonestErrorOf(queue);
    return error.isEmpty() ? error : say(", mostly with \"%1\"", error);
}

std::optional<Finding> findFailingKind(const RuleInput& input, const QueueStats& queue)
{
    const auto outcomes = input.history.outcomes().of(queue.id);
    for (const auto& [kind, own] : outcomes.asKeyValueRange()) {
        // A run that the kind's usual failures would bring about now and then is none.
        const bool isBeyondChance = std::pow(own.ended > 0 ? own.failed / own.ended : 0, own.failuresSeen) < 1e-8;
        if (own.failuresSeen < input.limits(Subject::of(queue.id)).warning || !isBeyondChance ||
            input.sample().at - own.lastEndAt > 5min)
            continue;
        Finding finding =
            hurt(Subject::of(queue.id),
                 say("%1 of the last %2 %3 of %4 failed%5", formatNumber(own.failedInRun), formatNumber(own.endedInRun),
                     jobsOf(kind, queue), queue.id.name, withErrorOf(queue)),
                 "Read their errors on the Jobs page, and retry them once that is mended.",
                 input.explainer->ofFailures(queue));
        finding.cause = own.ended > 0 ? say("Before, %1 of them failed.", formatShare(own.failed / own.ended))
                                      : "None has been seen to succeed.";
        finding.sql = evidenceSql("errors", input, finding.subject);
        finding.size = finding.failedJobs = own.failedInRun;
        return finding;
    }
    return std::nullopt;
}

/// Jobs that are started again and again count neither as waiting nor as failed.
std::optional<Finding> findEndlessKind(const RuleInput& input, const QueueStats& queue)
{
    const JobSample failing = queue.mix.valueOr({}).failing;
    const auto common = std::ranges::find(failing.shares, CommonValue::Kind, &CommonValue::by);
    const QString kind = common == failing.shares.end() ? QString() : common->value;
    if (input.freshness().isOld(queue.mix.readAt()) || failing.repeated < 3 || failing.repeated * 2 < failing.rows)
        return std::nullopt;
    const Instant now = input.sample().at;
    if (queue.times.isKnown()) {
        if (now - input.history.outcomes().of(queue.id).value(kind).lastSuccessAt < 30s || queue.retries.ifKnown() <= 0)
            return std::nullopt;
    } else {
        // A job that is deleted when it succeeds leaves no trace, so this holds only of a kind that is hardly ever
        // seen.
        const auto onset = onsetOf(input.history, Metric::Retrying, queue.id, 0);
        const Series& running = input.history.series(Metric::Running, queue.id);
        const bool isRare = meanOver(running, {now - 15min, now}).value_or(1) < 0.05 ||
                            (!kind.isEmpty() && common->usual.value_or(1) < 0.05);
        if (!onset || !isRare || failing.rows < input.limits(Subject::of(queue.id)).warning)
            return std::nullopt;
    }
    Finding finding =
        hurt(Subject::of(queue.id),
             say("%1 of %2 are tried again and again%3, and none is seen to complete", jobsOf(kind, queue),
                 queue.id.name, withErrorOf(queue)),
             "Mend what the error names. If it is a time limit, raise that.", input.explainer->ofFailures(queue));
    finding.cause = "They count neither as waiting nor as failed until their attempts run out.";
    return finding;
}

/// Only where jobs' own dates count all that were started. A sampled rate can miss a burst.
std::optional<Finding> findVanished(const RuleInput& input, const QueueStats& queue)
{
    const Instant now = input.sample().at;
    const auto waitingAt = [&](Instant at) {
        const Point ready = input.history.series(Metric::Ready, queue.id).at(at);
        const Point later = input.history.series(Metric::Scheduled, queue.id).at(at);
        return ready.quality == Quality::Exact && later.quality == Quality::Exact ? ready.high + later.high : NAN;
    };
    // The rate of starts is given time to catch up with the fall.
    const double gone = waitingAt(now - 30s) - std::max(waitingAt(now - 12s), waitingAt(now));
    const auto starts = meanOver(input.history.series(Metric::JobsOut, queue.id), {now - 30s, now});
    const auto deletes = meanOver(input.history.series(Metric::Deletes, queue.id), {now - 30s, now});
    if (!queue.activity.isKnown() || !starts || !deletes || std::isnan(gone) || gone < 100 || gone < *starts * 30 * 3 ||
        gone > *deletes * 30 * 2 || input.actedAt > now - 1min)
        return std::nullopt;
    Finding finding = hurt(Subject::of(queue.id),
                           say("about %1 waiting jobs of %2 were deleted without having run",
                               formatNumber(gone - *starts * 30), queue.id.name),
                           "Find out who deleted them, and enqueue them again if they are needed.",
                           input.explainer->ofTable(queue.id.table, now - 20s));
    finding.size = gone;
    return finding;
}

std::optional<Finding> findSlowEnqueues(const RuleInput& input, const TableStats& table)
{
    const Scope scope(input.history, {.table = table.name}, std::nullopt);
    const auto spent = enqueueTimeOf(scope);
    const auto inserts = input.bounds(table.inserts).figure();
    if (!spent || !inserts)
        return std::nullopt;
    const SessionWork& work = spent->work;
    const Seconds each = *inserts > 0 ? Seconds(work.sessions / *inserts) : work.longest;
    // One session that is long at it, or much longer than an enqueue would be, may be loading many jobs at once.
    const bool mayBeBulk = work.sessions < 2 && work.blocker.isEmpty() &&
                           (*inserts <= 0 || work.longest > std::min<Seconds>(5s, each * 3));
    if (work.sessions < 0.8 || work.sessions < *inserts * 0.2 || mayBeBulk || (*inserts <= 0 && work.wait.isEmpty()))
        return std::nullopt;
    Explanation explanation = input.explainer->ofTable(table.name, scope.now.from, work.statement);
    explanation.findings.insert(explanation.findings.begin(), spent->observation());
    explanation.culprit = work.blocker.isEmpty() ? work.statement : work.blocker;
    return hurt(Subject::of(table),
                say("each enqueue of %1 into %2 takes about %3, %4", work.client, table.name, formatDuration(each),
                    spent->doing()),
                spent->nextStep(), explanation);
}

/// A producer may well fall silent, so there must be a sign that it is kept from enqueuing.
std::optional<Finding> findCollapse(const RuleInput& input, const TableStats& table)
{
    const Instant now = input.sample().at;
    const auto points = input.history.series(Metric::Inserts, {.table = table.name}).over({now - 55min, now}, 2000);
    const auto last =
        std::find_if(points.rbegin(), points.rend(), [](const Point& point) { return point.high >= 0.5; });
    if (last == points.rend() || !input.bounds(table.inserts).provesBelow(0.1))
        return std::nullopt;
    // A rate is a mean of the seconds before it.
    const Instant onset = last->at - 8s;
    const double usual =
        meanOver(input.history.series(Metric::Inserts, {.table = table.name}), {onset - 5min, onset}).value_or(0);
    const Surroundings around = input.sample().surroundings.valueOr({});
    const double usualRollbacks = meanOver(input.history.rollbacks(), {onset - 5min, onset - 5s}).value_or(INFINITY);
    const bool isRefused = around.rollbacks.ifKnown() > usualRollbacks * 2 + usual / 2;
    Explanation explanation = input.explainer->ofTable(table.name, onset);
    if (usual < 0.5 || (!isRefused && explanation.culprit.isEmpty()))
        return std::nullopt;
    Finding finding =
        hurt(Subject::of(table), say("no job arrives in %1 any more, after %2/s", table.name, formatNumber(usual)),
             "Read the producers' log for the error of their enqueues.", explanation);
    if (isRefused)
        finding.cause = say("Transactions are rolled back at %1, after %2/s.", formatReading(around.rollbacks),
                            formatNumber(usualRollbacks));
    return finding;
}

std::optional<Finding> findOrphans(const RuleInput& input, const TableStats& table)
{
    const Scope scope(input.history, {.table = table.name}, std::nullopt);
    const double running = scope.mean(Metric::Running, scope.now, scope.ofTable).value_or(0);
    const double before =
        scope.mean(Metric::Running, {scope.now.to - 5min, scope.now.to - 20s}, scope.ofTable).value_or(running);
    if (running < before * 1.5 + 3 || !restartingWorkerOf(input.history))
        return std::nullopt;
    return hurt(Subject::of(table),
                say("about %1 of %2 count as running, after %3", formatCount(qRound64(running), "job"), table.name,
                    formatNumber(before)),
                "Find out what ends the workers. The jobs that they held stay locked until they time out.",
                input.explainer->ofTable(table.name, std::nullopt));
}

/// Whether a reading that its finding may have rested on is gone.
bool isBlindTo(const RuleInput& input, const QueueStats& queue)
{
    const auto isLost = [&](const auto& reading) {
        return !reading.isKnown() || input.freshness().isOld(reading.readAt());
    };
    return isLost(queue.ready) || (isLost(queue.times) && !input.history.outcomes().of(queue.id).isEmpty()) ||
           (queue.mix.quality() == Quality::Unavailable && queue.retrying.ifKnown() > 0);
}

bool isBlindTo(const RuleInput& input, const TableStats& table)
{
    const Instant now = input.sample().at;
    return table.inserts.quality() == Quality::Unavailable ||
           (!input.sample().activity.isKnown() && input.history.activity().over({now - 1h, now}).samples > 0);
}

Subject subjectOf(const QueueStats& queue)
{
    return Subject::of(queue.id);
}

Subject subjectOf(const TableStats& table)
{
    return Subject::of(table);
}

Outcome judgeHurtJobs(const RuleInput& input)
{
    Outcome outcome;
    const auto addFirst = [&](const auto& subject, const auto& finders) {
        for (const auto find : finders) {
            auto finding = find(input, subject);
            if (!finding)
                continue;
            if (finding->cause.isEmpty())
                finding->cause = "The queues can look healthy meanwhile.";
            if (finding->sql.isEmpty())
                finding->sql = evidenceSql(finding->subject.queue ? "queue" : "sessions", input, finding->subject);
            return outcome.firing.push_back(std::move(*finding));
        }
        if (input.isOpen(subjectOf(subject)) && isBlindTo(input, subject))
            outcome.unknown.push_back(subjectOf(subject));
    };
    for (const QueueStats& queue : input.sample().queues)
        addFirst(queue, std::array{findFailingKind, findEndlessKind, findVanished});
    for (const TableStats& table : input.sample().tables)
        addFirst(table, std::array{findSlowEnqueues, findCollapse, findOrphans});
    return outcome;
}

} // namespace

Rule jobsHurtRule()
{
    return {
        .id = "jobs-hurt",
        .defaults = {LimitUnit::Number, {.warning = 5, .hold = 4s}, true},
        .measure = "failures of one kind in a row",
        .judge = judgeHurtJobs,
        .check = {"What this source shows has no sign of a failing kind, of vanished jobs or of held-up enqueues."}};
}

} // namespace qs
