#include "models/rules/capacity.h"

#include "models/figures/format.h"
#include "tests/benchmarks/benchmarks.h"
#include "tests/benchmarks/livewatch.h"
#include "tests/support/programs.h"

namespace qs::test {

namespace {

struct CapacityCase {
    const char* name;
    const char* library;
    const char* queues;
    int jobMilliseconds;
    int jobsPerSecond;
    int backlog;
    int slotsBefore;
    int slotsAfter;
};

/// pg-boss's workers poll twice a second here, which limits them where jobs are short.
constexpr CapacityCase capacityCases[]{{"pg-boss-long", "pg-boss-12.30", "mail", 1500, 4, 100, 4, 14},
                                       {"pg-boss-short", "pg-boss-12.30", "mail", 100, 10, 350, 4, 12},
                                       {"pg-boss-registry", "pg-boss-12.40", "mail", 100, 10, 350, 4, 12},
                                       {"graphile", "graphile-worker", "mail", 400, 10, 400, 3, 10},
                                       {"graphile-shared", "graphile-worker", "mail,report", 400, 12, 500, 4, 12}};

void predictAndRun(const CapacityCase& each)
{
    Database db;
    const auto arguments = [&](const char* role, int amount) {
        return QStringList{
            each.library, db.url(), each.queues, role, QString::number(amount), QString::number(each.jobMilliseconds)};
    };
    runClient("capacity", arguments("fill", each.backlog));
    const auto producer = Background::client("capacity", arguments("produce", each.jobsPerSecond));
    const auto workers = Background::client("capacity", arguments("work", each.slotsBefore));
    LiveWatch watch(db, db.url());
    watch.during(30s, "mail");

    const Sample& sample = watch.monitor().latest();
    const auto mail = std::ranges::find(sample.queues, "mail", [](const QueueStats& queue) { return queue.id.name; });
    const Capacity capacity = capacitiesOf(watch.monitor().history(), watch.monitor().interval())
                                  .at(static_cast<size_t>(mail - sample.queues.begin()));
    if (!capacity.workload.isKnown())
        throw Error(say("%1: %2", each.name, capacity.workload.reason()));
    const Workload load = capacity.workload.value();
    const double units = each.slotsAfter / (load.unit == Workload::Slots ? 1.0 : each.slotsBefore);
    const Seconds predicted = load.timeToClear(units).value_or(0s);

    const auto more = Background::client("capacity", arguments("work", each.slotsAfter - each.slotsBefore));
    const Instant added = clockNow();
    const QString ready = QString(each.library).startsWith("pg-boss")
                              ? "SELECT count(*) AS n FROM pgboss.job WHERE state = 'created'"
                              : "SELECT count(*) AS n FROM graphile_worker._private_jobs WHERE locked_at IS NULL";
    while (db.number(ready) > 0 && clockNow() - added < 3min)
        watch.during(100ms, "mail");
    const Seconds took = clockNow() - added;
    qInfo("%s: %.1f busy, %s slots of %d, %.1f needed; with %d slots, predicted %.1f s and took %.1f s (%+.0f%%)",
          each.name, capacity.busySlots.ifKnown().value_or(-1), qUtf8Printable(formatReading(capacity.slotCount)),
          each.slotsBefore, capacity.slotsNeeded.ifKnown().value_or(-1), each.slotsAfter, predicted.count(),
          took.count(), (predicted / took - 1) * 100);
}

} // namespace

void measureCapacity()
{
    for (const CapacityCase& each : capacityCases) {
        if (runsPart(each.name))
            predictAndRun(each);
    }
}

} // namespace qs::test
