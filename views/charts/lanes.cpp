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
        {"Backlog age", {{Metric::OldestReady, "oldest ready", &Theme::warning, Unit::Duration}}},
        {"Jobs per second",
         {{Metric::JobsIn, "in", &Theme::violet, Unit::PerSecond},
          {Metric::JobsOut, "out", &Theme::healthy, Unit::PerSecond}},
         2},
        {"Subtransactions",
         {{Metric::Subtransactions, "deepest of 64", &Theme::violet},
          {.metric = Metric::SubtransTraffic,
           .label = "pg_subtrans",
           .color = &Theme::teal,
           .unit = Unit::PerSecond,
           .onRight = true}},
         subtransactionLimit,
         subtransactionLimit},
        {"Dead tuples",
         {{Metric::DeadTuples, "dead", &Theme::critical},
          {.metric = Metric::VacuumThreshold, .label = "threshold", .color = &Theme::muted, .dashed = true},
          {.metric = Metric::LiveTuples, .label = "live", .color = &Theme::accent, .startsHidden = true},
          {.metric = Metric::HorizonAge, .label = "xmin age", .color = &Theme::teal, .onRight = true}}},
    };
    static const std::vector<LaneSpec> forRoom = [] {
        std::vector<LaneSpec> few{lanes[0], lanes[1], lanes[4]};
        for (LaneSpec& lane : few)
            lane.lines.erase(lane.lines.begin() + 1, lane.lines.end());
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
    case Metric::JobsIn:
        return queue->jobsIn.isLowerBound() || queue->jobsOut.isLowerBound()
                   ? "jobs that come and go between polls are missed"
                   : queue->jobsIn.reason();
    case Metric::Subtransactions:
        return sample.health().subtransactions.deepest.isKnown()
                   ? "for the whole server"
                   : "deepest: " + sample.health().subtransactions.deepest.reason();
    default:
        const TableStats* table = sample.table(queue->id.table);
        return table ? describeVacuum(*table, sample) : QString();
    }
}

} // namespace qs
