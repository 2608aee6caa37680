#include "models/presenters/kindtable.h"

namespace qs {

namespace {

constexpr double fewestCompared = 20;

/// How many times the 95th percentile has grown; 1 where the change is too small to notice or rests on few jobs.
double growthOf(const Histogram& now, const Histogram& then, Seconds noticeable)
{
    if (now.jobs() < fewestCompared || then.jobs() < fewestCompared)
        return 1;
    const Seconds after = now.percentile(0.95).value_or(0s);
    const Seconds before = std::max(then.percentile(0.95).value_or(0s), Histogram::shortest);
    return after - before >= noticeable && after >= before * 1.5 ? after / before : 1;
}

Cell changeOf(const JobTimes& now, const JobTimes& then)
{
    QStringList changes;
    const bool canCompare = now.ended >= fewestCompared && then.ended >= fewestCompared;
    if (canCompare && now.failed >= 5 && now.failed / now.ended >= then.failed / then.ended * 2 + 0.01)
        changes << "fails more";
    const auto times = [](double growth) { return QString::number(growth, 'f', growth < 10 ? 1 : 0); };
    if (const double growth = growthOf(now.run, then.run, 10ms); growth > 1)
        changes << say("runs %1× as long", times(growth));
    if (const double growth = growthOf(now.wait, then.wait, 1s); growth > 1)
        changes << say("waits %1× as long", times(growth));
    if (!changes.isEmpty())
        return {Health::Warning, changes.join(", ")};
    if (canCompare || std::min(now.wait.jobs(), then.wait.jobs()) >= fewestCompared)
        return {Health::Healthy, "no worse"};
    return then.ended + then.wait.jobs() > 0 ? "too few to compare" : "none on record";
}

Cell failedShares(const JobTimes& now, const JobTimes& then)
{
    const auto shareOf = [](const JobTimes& times) {
        return times.ended > 0 ? formatShare(times.failed / times.ended) : "–";
    };
    return {say("%1, %2", shareOf(now), shareOf(then)), now.failed / std::max(now.ended, 1.0)};
}

} // namespace

Table kindTable(const Sample& sample, const TimesByKind& earlier)
{
    Table table{{"Change", "Kind", "Queue", "Ended", "Run p50", "p95", "p99", "p95 then", "Wait p50", "p95", "p99",
                 "p95 then", "Failed now, then"},
                {},
                "No job was seen to start or end in the last 5 min"};
    bool hasTimes = false;
    for (const QueueStats& queue : sample.queues) {
        hasTimes = hasTimes || queue.times.isKnown();
        const QueueTimes times = queue.times.valueOr({});
        for (const auto& [kind, now] : times.byKind.asKeyValueRange()) {
            const auto stored = earlier.find({queue.id, kind});
            const JobTimes then = stored == earlier.end() ? JobTimes() : stored->second;
            Row row{queue.id.table + '\n' + queue.id.name + '\n' + kind,
                    {changeOf(now, then), kind, sample.labelOf(queue.id),
                     Count(qRound64(now.ended), queue.times.quality())}};
            for (const auto histogram : {&JobTimes::run, &JobTimes::wait}) {
                for (const auto& entry : reportedPercentiles)
                    row.cells.emplace_back((now.*histogram).percentile(entry.second));
                row.cells.emplace_back((then.*histogram).percentile(0.95));
            }
            row.cells.push_back(failedShares(now, then));
            for (Cell& cell : row.cells)
                cell.isStale = sample.at - queue.times.readAt() > QueueTimes::shelfLife;
            table.rows.push_back(std::move(row));
        }
    }
    if (!hasTimes && !sample.queues.empty())
        table.whenEmpty = say("Wait and run times are not known: %1.", sample.queues.front().times.reason());
    std::ranges::stable_sort(table.rows, std::greater(), [](const Row& row) { return row.cells.front().health; });
    return table;
}

} // namespace qs
