#include "tests/benchmarks/benchmarks.h"
#include "tests/benchmarks/livewatch.h"
#include "tests/support/jobstable.h"

namespace qs::test {

namespace {

void measureObanTable(const QString& layout, int readyJobs)
{
    JobsTable table(layout, {"--innodb-buffer-pool-size=1G"});
    for (int batch = 0; batch < 20; ++batch)
        table.addFinished(50'000, -3h, -3h, -3h);
    table.addFinished(1, -2s, -2s, -1s);
    for (int added = 0; added < readyJobs; added += 50'000)
        table.add(50'000, "available", -10min);
    // SQLite runs in this process.
    const auto serverTime = [&] { return cpuTimeOfProcess(table.store.serverProcess()); };
    // The server writes out its pages after the load.
    QTest::qWait(20'000);

    LiveWatch watch(serverTime, table.store.url());
    const Seconds first = watch.until([&] { return watch.queue("emails").ready.isKnown(); }, 1min);
    const auto finishJob = [&](const Sample&) { table.addFinished(1, -1s, -1s, 0s); };
    const LiveWatch::Stretch firstMinute = watch.during(1min, "emails", finishJob);
    const LiveWatch::Stretch next = watch.during(1min, "emails", finishJob);
    qInfo("  %s: first figure after %.1f s; %s of %d ready, at most %.1f s old; %.1f%% of a core, then %.1f%% (shown: "
          "%.1f%%); %d round trips",
          qUtf8Printable(layout), first.count(), qUtf8Printable(formatReading(watch.queue("emails").ready)), readyJobs,
          next.oldestCount.count(), firstMinute.coreShare * 100, next.coreShare * 100, next.shownShare * 100,
          next.mostRoundTrips);
}

} // namespace

void measureOtherStores()
{
    for (const char* layout : {"oban-mysql", "oban-sqlite"}) {
        for (const int readyJobs : {0, 300'000})
            measureObanTable(layout, readyJobs);
    }
}

} // namespace qs::test
