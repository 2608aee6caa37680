#include "models/explain/makeup.h"

#include "models/figures/format.h"
#include "models/jobs/errorpattern.h"

#include <cmath>

namespace qs {

namespace {

/// One value, over the samples of several queues.
struct Pooled {
    CommonValue value;
    double jobs = 0;
    double usualJobs = 0;
    /// A sample's commonest value occurs once by definition, so only its repeats say anything.
    double repeats = 0;
};

QString describeValue(const CommonValue& value)
{
    switch (value.by) {
    case CommonValue::Kind:
        return "are " + value.value;
    case CommonValue::Worker:
        return "are on the worker " + value.value;
    case CommonValue::Key:
        return "have the key " + value.value;
    case CommonValue::Error:
        return say("have the error \"%1\"", value.value);
    case CommonValue::Field:
        break;
    }
    return value.value.isEmpty() ? say("have one value of `%1`", value.field)
                                 : say("have `%1` = %2", value.field, value.value);
}

} // namespace

std::vector<Observation> makeUpOf(std::span<const QueueStats* const> queues, JobSample JobMix::*state)
{
    double rows = 0;
    std::vector<Pooled> pool;
    for (const QueueStats* queue : queues) {
        const JobSample sample = queue->mix.valueOr({}).*state;
        rows += sample.rows;
        for (const CommonValue& value : sample.shares) {
            const double jobs = std::round(value.share * sample.rows);
            if (jobs < 2 || value.by == CommonValue::Error ||
                (value.by == CommonValue::Kind && value.value == queue->id.name))
                continue;
            auto same = std::ranges::find_if(pool, [&](const Pooled& each) {
                return std::tie(each.value.by, each.value.field, each.value.value, each.value.deskValue) ==
                       std::tie(value.by, value.field, value.value, value.deskValue);
            });
            Pooled& sum = same != pool.end() ? *same : pool.emplace_back(Pooled{value});
            sum.jobs += jobs;
            // With nothing to compare, each value that was seen is taken to be as likely as the next.
            sum.usualJobs += jobs * value.usual.value_or(value.otherValues > 0 && value.by == CommonValue::Kind
                                                             ? 0.4
                                                             : 1.0 / (value.otherValues + 1));
            sum.repeats += jobs - 1;
        }
    }

    const char* const which = state == &JobMix::waiting ? "waiting" : state == &JobMix::running ? "running" : "failing";
    std::vector<Observation> found;
    for (const Pooled& each : pool) {
        const double share = each.jobs / rows;
        const double usual = each.usualJobs / each.jobs;
        const bool isBeyondChance = std::pow(std::max(usual, 0.02), each.repeats) < 0.05;
        if (share < 0.6 || usual > share / 2 || !isBeyondChance)
            continue;
        const auto before = each.value.usual ? std::optional(usual) : std::nullopt;
        found.push_back({Observation::MadeOf,
                         say("%1 of the %2 jobs %3%4", formatShare(share), which, describeValue(each.value),
                             before ? say(" (usually %1)", formatShare(usual)) : ""),
                         share, before, share, Observation::Share,
                         each.value.value.isEmpty() ? each.value.deskValue : QString()});
    }
    std::ranges::stable_sort(found, std::greater(), &Observation::share);
    return found;
}

std::optional<Observation> slotHolderOf(const Scope& scope)
{
    const double all = scope.mean(Metric::Running, scope.now, scope.ofTable).value_or(0);
    const double allBefore = scope.mean(Metric::Running, scope.before, scope.ofTable).value_or(0);
    if (all < 2 || scope.ofTable.size() < 2)
        return std::nullopt;
    for (const QueueStats* queue : scope.ofTable) {
        const double own = scope.mean(Metric::Running, scope.now, {&queue, 1}).value_or(0);
        const double before = scope.mean(Metric::Running, scope.before, {&queue, 1}).value_or(0);
        const bool sharesSlots =
            scope.queues.size() > 1 || (queue != scope.queues.front() && all - own < (allBefore - before) / 2);
        const bool isNew = scope.onset ? sharesSlots && own > before * 2
                                       : scope.queues.size() > 1 && queue->mix.valueOr({}).running.medianAge > 10s;
        if (isNew && own >= all * 0.8)
            return Observation{Observation::MadeOf,
                               say("jobs of %1 hold %2 of the %3 busy slots", scope.sample().labelOf(queue->id),
                                   qRound(own), qRound(all)),
                               own / all,
                               before,
                               own,
                               Observation::Number};
    }
    return std::nullopt;
}

QString commonestErrorOf(const QueueStats& queue)
{
    const JobSample failing = queue.mix.valueOr({}).failing;
    if (const auto error = std::ranges::find(failing.shares, CommonValue::Error, &CommonValue::by);
        error != failing.shares.end())
        return error->value;
    if (!queue.errors.empty() && queue.errors.front().lastMinute > 0)
        return errorPatternOf(queue.errors.front().error);
    const auto retried = queue.attempts.valueOr({}).retried;
    return retried ? errorPatternOf(retried->error) : QString();
}

} // namespace qs
