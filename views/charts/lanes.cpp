#include "views/charts/lanes.h"

#include "models/presenters/tables.h"

namespace qs {

const std::vector<LaneSpec>& chartLanes(Audience audience)
{
    static const std::vector<LaneSpec> lanes{
        {"Depth",
         {{Metric::Ready, "ready", &Theme::accent},
          {Metric::Scheduled, "scheduled", &Theme::violet},
          {Metric::Running, "running", &Theme::teal},
          {Metric::Failed, "failed", &Theme::critical}}},
        {"Wait time",
         {{Metric::OldestReady, "oldest ready", &Theme::warning, Unit::Duration},
          {Metric::WaitP50, "p50", &Theme::teal, Unit::Duration},
          {Metric::WaitP95, "p95", &Theme::accent, Unit::Duration},
          {Metric::WaitP99, "p99", &Theme::violet, Unit::Duration}},
         1,
         {},
         false,
         1},
        {.title = "Run time",
         .lines = {{Metric::RunP50, "p50", &Theme::teal, Unit::Duration},
                   {Metric::RunP95, "p95", &Theme::accent, Unit::Duration},
                   {Metric::RunP99, "p99", &Theme::violet, Unit::Duration}},
         .floor = 0.1,
         .folds = true,
         .rank = 3},
        {"Jobs per second",
         {{Metric::JobsIn, "in", &Theme::violet, Unit::PerSecond},
          {Metric::JobsOut, "out", &Theme::teal, Unit::PerSecond},
          {.metric = Metric::Failures,
           .label = "failing",
           .color = &Theme::critical,
           .unit = Unit::PerSecond,
           .isOnTop = true},
          {Metric::Retries, "retries", &Theme::warning, Unit::PerSecond}},
         2,
         {},
         false,
         2,
         {"failure-spike", "retry-storm", "arrivals-stopped"}},
        {"Subtransactions",
         {{Metric::Subtransactions, "most in one transaction", &Theme::violet},
          {.metric = Metric::SubtransTraffic,
           .label = "pg_subtrans",
           .color = &Theme::teal,
           .unit = Unit::PerSecond,
           .onRight = true}},
         subtransactionLimit,
         subtransactionLimit,
         true,
         5,
         {"subxact-overflow"}},
        {"Dead tuples",
         {{Metric::DeadTuples, "dead", &Theme::critical},
          {.metric = Metric::VacuumThreshold, .label = "vacuum starts at", .color = &Theme::muted, .dashed = true},
          {.metric = Metric::LiveTuples, .label = "live", .color = &Theme::accent, .startsHidden = true},
          {.metric = Metric::HorizonAge, .label = "xmin age", .color = &Theme::teal, .onRight = true}},
         10,
         {},
         true,
         4,
         {"horizon-held", "dead-tuples", "vacuum-behind"}},
    };
    static const std::vector<LaneSpec> forRoom = [] {
        std::vector<LaneSpec> few{lanes[0], lanes[1], lanes.back()};
        for (LaneSpec& lane : few) {
            lane.lines.erase(lane.lines.begin() + 1, lane.lines.end());
            lane.floor = 10;
            lane.folds = false;
        }
        return few;
    }();
    return audience == Audience::Room ? forRoom : lanes;
}

QString formatInUnit(double value, Unit unit)
{
    if (unit == Unit::Duration)
        return formatDuration(Seconds(value));
    return formatNumber(value) + (unit == Unit::PerSecond ? "/s" : "");
}

QString laneNote(const LaneSpec& lane, const Selection& selection)
{
    const QueueStats* queue = selection.stats();
    if (!queue)
        return {};
    const Sample& sample = selection.monitor->latest();
    switch (lane.lines.front().metric) {
    case Metric::Ready: {
        const Seconds age = sample.at - queue->ready.readAt();
        QStringList notes{queue->ready.reason(), formatMargin(queue->ready),
                          queue->ready.isKnown() && age > 5s ? say("counted %1 ago", formatDuration(age)) : QString()};
        notes.removeAll(QString());
        return notes.join(", ");
    }
    case Metric::OldestReady:
        return queue->oldestReady.reason();
    case Metric::RunP50:
        return !queue->times.isKnown()  ? queue->times.reason()
               : queue->times.isExact() ? "of the jobs of the last 5 min"
                                        : "of a sample of the jobs of the last 5 min";
    case Metric::JobsIn:
        return queue->jobsIn.isLowerBound() || queue->jobsOut.isLowerBound()
                   ? "jobs that come and go between polls are missed"
                   : queue->jobsIn.reason();
    case Metric::Subtransactions:
        return sample.health().subtransactions.deepest.isKnown()
                   ? "for the whole server; more than 64 overflow"
                   : "the count for each transaction is not known: " + sample.health().subtransactions.deepest.reason();
    default:
        const TableStats* table = sample.table(queue->id.table);
        return table ? describeVacuum(*table, sample) : QString();
    }
}

} // namespace qs
