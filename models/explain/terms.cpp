#include "models/explain/terms.h"

#include "models/figures/format.h"

#include <cmath>

namespace qs {

namespace {

/// What stands in for none at all, which has no logarithm: a run in 20 s, and a slot that is almost never busy.
constexpr double fewestRuns = 0.05;
constexpr double leastBusy = 0.005;

double sessionsFetching(const SessionActivity& activity, const Scope& scope)
{
    double sessions = 0;
    for (const SessionWork& work : activity.work)
        sessions += work.purpose == SessionWork::Fetch && work.table == scope.id.table ? work.sessions : 0;
    return sessions * static_cast<double>(scope.queues.size()) / static_cast<double>(scope.ofTable.size());
}

std::optional<Flow> flowOver(const Scope& scope, TimeRange range, const SessionActivity& activity, double growth)
{
    // A rate is itself a mean, so its latest reading speaks for the present.
    const TimeRange ofRates = range.to == scope.now.to ? TimeRange{range.to - 1s, range.to} : range;
    const auto arrivals =
        meanOver(scope.history.series(scope.hasOwnRates ? Metric::JobsIn : Metric::Inserts, scope.id), ofRates);
    const auto busy = scope.mean(Metric::Running, range, scope.queues);
    if (!arrivals || !busy)
        return std::nullopt;
    std::optional<double> out;
    if (scope.hasOwnRates)
        out = scope.mean(Metric::JobsOut, ofRates, scope.queues);
    else if (const TableStats* table = scope.sample().table(scope.id.table); table && range.to == scope.now.to)
        out = table->jobsOut.ifKnown();
    Flow flow{*arrivals, out.value_or(std::max(*arrivals - growth, 0.0)), *busy, sessionsFetching(activity, scope)};
    if (const auto repeats = scope.mean(Metric::Retries, ofRates, scope.queues); repeats && flow.runs > 0)
        flow.useful = std::clamp(1 - *repeats / flow.runs, 0.01, 1.0);
    return flow;
}

/// Short jobs are seldom caught running, so their own dates say more.
std::optional<Flow> usualFlow(const Scope& scope)
{
    const QueueActivity dated = scope.queues.size() == 1 ? scope.queues.front()->activity.valueOr({}) : QueueActivity();
    if (!scope.onset) {
        if (dated.earlierArrivalRate <= 0 || !dated.earlierArrivalRate || !dated.earlierRunTime)
            return std::nullopt;
        return Flow{*dated.earlierArrivalRate, *dated.earlierArrivalRate,
                    *dated.earlierArrivalRate * dated.earlierRunTime->count()};
    }
    auto flow = flowOver(scope, scope.before, scope.usual, 0);
    const auto runTime =
        scope.queues.size() == 1 ? scope.mean(Metric::RunP50, scope.before, scope.queues) : std::nullopt;
    if (flow && runTime)
        flow->busy = std::max(flow->runs * *runTime, flow->busy / 2);
    return flow;
}

} // namespace

bool TermChange::hasMoved() const
{
    switch (term) {
    case Term::Arrivals:
        return now > before * 1.5 + 0.5;
    case Term::Slots:
    case Term::UsefulShare:
        return now * 1.5 < before;
    case Term::FetchTime:
    case Term::RunTime:
        return now > before * 2 + 0.05;
    case Term::Unexplained:
        break;
    }
    return false;
}

Observation TermChange::observation() const
{
    const auto fromTo = [&](const char* pattern, auto format, Observation::Unit unit) {
        return Observation{Observation::Moved, say(pattern, format(before), format(now)), share, before, now, unit};
    };
    const auto asTime = [](double seconds) { return formatDuration(Seconds(seconds)); };
    switch (term) {
    case Term::Arrivals:
        return fromTo(hasMoved() ? "arrivals rose from %1/s to %2/s" : "arrivals went from %1/s to %2/s", formatNumber,
                      Observation::PerSecond);
    case Term::Slots:
        return fromTo("the slots at work went from %1 to %2", formatNumber, Observation::Number);
    case Term::FetchTime:
        return fromTo("the workers' fetch went from %1 to %2 a job", asTime, Observation::Duration);
    case Term::RunTime:
        if (isBeforeRough)
            return {Observation::Moved,
                    say(hasMoved() ? "handlers slowed to about %1 a job" : "handlers take about %1 a job", asTime(now)),
                    share,
                    {},
                    now,
                    Observation::Duration};
        return fromTo(hasMoved() ? "handlers slowed from about %1 to %2 a job"
                                 : "handlers went from about %1 to %2 a job",
                      asTime, Observation::Duration);
    case Term::UsefulShare:
        return fromTo("the runs that are not repeats went from %1 to %2", formatShare, Observation::Share);
    case Term::Unexplained:
        break;
    }
    return {Observation::Moved, "part of the growth is unexplained", share};
}

std::vector<TermChange> splitGrowth(const Flow& before, const Flow& now, double growth)
{
    const auto runs = [](const Flow& flow) { return std::max(flow.runs, fewestRuns); };
    const auto slotsOf = [](const Flow& flow) { return std::max(flow.busy, leastBusy) + flow.fetching; };
    const auto runTime = [&](const Flow& flow) { return std::max(flow.busy, leastBusy) / runs(flow); };
    const auto fetchTime = [&](const Flow& flow) { return flow.fetching / runs(flow); };

    // The fall in what leaves is a product of factors. Their logarithms add up, and this weight makes jobs of them.
    const double leftBefore = runs(before) * before.useful;
    const double leftNow = runs(now) * now.useful;
    const double weight =
        std::abs(leftBefore - leftNow) < 1e-9 ? leftNow : (leftBefore - leftNow) / std::log(leftBefore / leftNow);
    const double longerRun = std::max(runTime(now) - runTime(before), 0.0);
    const double longerFetch = std::max(fetchTime(now) - fetchTime(before), 0.0);
    const double byCycle = weight * std::log((slotsOf(now) / runs(now)) / (slotsOf(before) / runs(before)));
    const double fetchPart = longerFetch > 0 ? longerFetch / (longerRun + longerFetch) : 0;
    std::vector<TermChange> terms{
        {Term::Arrivals, before.arrivals, now.arrivals, now.arrivals - before.arrivals},
        {Term::Slots, slotsOf(before), slotsOf(now), weight * std::log(slotsOf(before) / slotsOf(now))},
        {Term::FetchTime, fetchTime(before), fetchTime(now), byCycle * fetchPart},
        {Term::RunTime, runTime(before), runTime(now), byCycle * (1 - fetchPart)},
        {Term::UsefulShare, before.useful, now.useful, weight * std::log(before.useful / now.useful)}};

    double net = 0;
    double adding = 0;
    for (const TermChange& each : terms) {
        net += each.share;
        adding += std::max(each.share, 0.0);
    }
    // Terms that would make more growth than was seen are as far off as those that make less.
    const double explained = net > 0 && growth > 0 ? std::min(net, growth) / std::max(net, growth) : 0;
    for (TermChange& each : terms)
        each.share = explained > 0 ? std::max(each.share, 0.0) / adding * explained : 0;
    terms.push_back({.share = 1 - explained});
    std::ranges::stable_sort(terms, std::greater(), &TermChange::share);
    return terms;
}

Flows flowsOf(const Scope& scope)
{
    const auto growth = scope.slope(Metric::Ready);
    if (!growth || scope.queues.empty())
        return {};
    const double elsewhere = scope.slope(Metric::Running).value_or(0) + scope.slope(Metric::Retrying).value_or(0);
    Flows flows{usualFlow(scope), flowOver(scope, scope.now, scope.lately, *growth + elsewhere)};
    if (flows.before && flows.now && *growth > 0)
        flows.terms = splitGrowth(*flows.before, *flows.now, *growth);
    const Seconds compared = scope.before.to - std::max(scope.before.from, scope.history.startedAt());
    for (TermChange& term : flows.terms)
        term.isBeforeRough = !scope.hasOwnRates && flows.before.value_or(Flow()).busy * compared.count() < 20;
    return flows;
}

} // namespace qs
