#include "models/rules/forecast.h"

#include "models/rules/backlog.h"
#include "models/rules/trend.h"

namespace qs {

namespace {

std::optional<double> growthOfDepth(const RuleInput& input, const QueueStats& queue)
{
    const Series& depths = input.history.series(Metric::Ready, queue.id);
    const auto trendOver = [&](Seconds window) {
        return trendOf(depths, input.freshness(), window, queue.ready.margin());
    };
    const auto lately = trendOver(std::min<Seconds>(input.sample().at - input.history.startedAt(), 30s));
    if (lately && lately->exceedsError)
        return lately->perSecondSinceBurst.value_or(lately->perSecond);

    const auto in = input.bounds(queue.jobsIn).figure();
    const auto out = input.bounds(queue.jobsOut).figure();
    if (in && out)
        return *in - *out;

    // Estimates show a slow change only over a longer time.
    if (const auto longer = trendOver(2min); longer && longer->exceedsError)
        return longer->perSecond;
    const auto longest = trendOver(10min);
    return longest ? std::optional(longest->perSecond) : std::nullopt;
}

QString whyNoForecast(const RuleInput& input, const Count& ready)
{
    if (input.bounds(ready).figure())
        return "It is too early to say when it will drain.";
    return say("When it will drain is unknown, since %1.",
               !ready.isKnown() ? QString("its depth cannot be read")
               : ready.quality() == Quality::AtLeast
                   ? QString("its depth is only a lower bound")
                   : say("it was last counted %1 ago", formatDuration(input.sample().at - ready.readAt())));
}

} // namespace

std::optional<Forecast> forecastOf(const RuleInput& input, const QueueStats& queue)
{
    const auto depth = input.bounds(queue.ready).figure();
    const auto growthPerSecond = depth ? growthOfDepth(input, queue) : std::nullopt;
    if (!depth || !growthPerSecond)
        return std::nullopt;

    Forecast forecast{*growthPerSecond};
    const auto ready = static_cast<double>(*depth);
    if (forecast.growthPerSecond < -0.001) {
        forecast.drainsIn = Seconds(ready / -forecast.growthPerSecond);
        forecast.sentence = say("At this rate it drains in about %1.", formatDuration(*forecast.drainsIn));
        return forecast;
    }
    const double growth = forecast.growthPerSecond = std::max(forecast.growthPerSecond, 0.0);
    const QString toClear = formatNumber(std::max(0.1, growth + ready / 600));
    const auto more = [](const QString& jobs) { return jobs + (jobs == u"1" ? " more job/s" : " more jobs/s"); };
    forecast.sentence = growth < 0.05
                            ? say("It will not drain: clearing it in 10 min takes %1.", more(toClear))
                            : say("It will not drain: it takes %1 to hold level, and %2 more to clear it in 10 min.",
                                  more(formatNumber(growth)), toClear);
    return forecast;
}

bool isCatchingUp(const RuleInput& input, const QueueStats& queue)
{
    const auto forecast = forecastOf(input, queue);
    if (!forecast || !forecast->drainsIn || *forecast->drainsIn > 2min)
        return false;
    // Rates that differ by chance forecast a quick end for a few jobs that never move.
    const Seconds stayed = std::min<Seconds>(oldestHasStayedFor(input, queue).value_or(0s), 30s);
    const Point before = input.history.series(Metric::Ready, queue.id).at(queue.ready.readAt() - stayed);
    const double expectedFall = -forecast->growthPerSecond * stayed.count();
    return stayed < 3s || before.isGap() || before.high - static_cast<double>(queue.ready.value()) >= expectedFall / 2;
}

void addOutlook(Finding& finding, const RuleInput& input, const QueueStats& queue)
{
    const auto forecast = forecastOf(input, queue);
    finding.cause = forecast ? forecast->sentence : whyNoForecast(input, queue.ready);
    finding.nextStep = "Look at its oldest ready jobs on the Jobs page, and in the log of its workers.";
    finding.lacksCause = true;
    if (input.bounds(queue.running).provesAbove(0) && input.bounds(queue.stuck).provesAtMost(0) &&
        input.bounds(queue.jobsOut).provesAtMost(0))
        finding.cause +=
            say(" Its workers are inside jobs: %1 running, and none started lately.", formatReading(queue.running));
    finding.sql = evidenceSql("queue", input, finding.subject);
    if (forecast && forecast->drainsIn)
        finding.evidence.emplace_back("drains_in", *forecast->drainsIn);
    else if (forecast)
        finding.evidence.emplace_back("extra_jobs_per_second_needed", forecast->growthPerSecond);
}

} // namespace qs
