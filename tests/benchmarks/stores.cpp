#include "tests/benchmarks/benchmarks.h"
#include "tests/benchmarks/livewatch.h"
#include "tests/support/jobstable.h"
#include "tests/support/layouts.h"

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
          "%.1f%%); %d round trips; its age is %s",
          qUtf8Printable(layout), first.count(), qUtf8Printable(formatReading(watch.queue("emails").ready)), readyJobs,
          next.oldestCount.count(), firstMinute.coreShare * 100, next.coreShare * 100, next.shownShare * 100,
          next.mostRoundTrips, qUtf8Printable(formatReading(watch.queue("emails").oldestReady)));
}

/// Its only index is on the queue, so a count of any state reads every row.
void measureLaravelTable()
{
    AnyStore store("mysql", {"--innodb-buffer-pool-size=1G"});
    installLargeLaravelTable(store, 1'100'000, 100'000);
    QTest::qWait(10'000);
    LiveWatch watch([&] { return cpuTimeOfProcess(store.serverProcess()); }, store.url());
    const Seconds first = watch.until([&] { return watch.queue("emails").ready.ifKnown() == 100'000; }, 1min);
    qint64 truth = 100'000;
    double worst = 0;
    const auto drain = [&](const Sample&) {
        const auto shown = static_cast<double>(watch.queue("emails").ready.ifKnown().value_or(0));
        worst = std::max(worst, std::abs(shown / static_cast<double>(truth) - 1));
        store.query(say("DELETE FROM jobs WHERE id > 1100000 AND id <= %1", 1'200'000 - (truth -= 500)));
    };
    watch.during(20s, "emails", drain);
    const LiveWatch::Stretch next = watch.during(1min, "emails", drain);
    qInfo("  Laravel: right after %.1f s; at worst %.1f%% off and %.1f s old; its age is %s; %.1f%% of a core",
          first.count(), worst * 100, next.oldestCount.count(),
          qUtf8Printable(formatReading(watch.queue("emails").oldestReady)), next.coreShare * 100);
}

} // namespace

void measureOtherStores()
{
    for (const char* layout : {"oban-mysql", "oban-sqlite"}) {
        for (const int readyJobs : {0, 300'000}) {
            if (runsPart(say("%1-%2", layout, readyJobs > 0 ? "backlog" : "calm")))
                measureObanTable(layout, readyJobs);
        }
    }
    if (runsPart("laravel"))
        measureLaravelTable();
}

} // namespace qs::test
