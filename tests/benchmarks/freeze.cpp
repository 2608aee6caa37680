#include "tests/benchmarks/benchmarks.h"
#include "tests/benchmarks/livewatch.h"
#include "tests/support/jobflow.h"

#include <csignal>
#include <future>

namespace qs::test {

namespace {

/// Stops the watching backend for 4 s, in a statement whose text has these words. Returns when it went on.
Instant freezeInStatement(const Database& db, const QString& words)
{
    PgConnection books(db.spec().with("dbname", "postgres"), "books");
    const Statement running{"SELECT pid FROM pg_stat_activity WHERE application_name = 'queuescope' "
                            "AND state = 'active' AND strpos(query, $1) > 0",
                            {words}};
    for (const Seconds end = steadyNow() + 2min; steadyNow() < end;) {
        for (const DbRow& backend : books.execute(running)) {
            const auto resume = qScopeGuard([&] { ::kill(backend.smallInteger("pid"), SIGCONT); });
            ::kill(backend.smallInteger("pid"), SIGSTOP);
            // It may have finished the statement just before the signal.
            sleepUnlessStopped({}, 10ms);
            if (!books.execute(running).empty() && sleepUnlessStopped({}, 4s))
                return clockNow();
        }
    }
    throw Error("no poll was caught in a statement with " + words);
}

} // namespace

void measureFreeze()
{
    for (const int major : benchmarkedVersions()) {
        qInfo("PostgreSQL %d", major);
        const auto server = startQuietServer(major);
        Database db(*server);
        runClient("pg-boss", {"12.30", db.url(), "fill"});
        db.run("TRUNCATE pgboss.job");
        JobFlow flow(db);
        flow.setRates(10, 10);
        LiveWatch watch(db, db.url());
        for (const auto& [what, words] :
             {std::pair{"the server's state", "autovacuum_naptime"}, {"a count", "count(*) AS jobs"}}) {
            watch.during(10s, "emails");
            auto freeze = std::async(std::launch::async, freezeInStatement, std::cref(db), QString(words));
            watch.until([&] { return freeze.wait_for(0s) == std::future_status::ready; }, 1h);
            const Instant resumed = freeze.get();
            const auto isFresh = [&] {
                const Count ready = watch.queue("emails").ready;
                return ready.isKnown() && ready.readAt() > resumed;
            };
            const Seconds took = watch.until(isFresh, 5min);
            qInfo("  frozen for 4 s in %s: fresh after %.1f s, and then at most %.1f s old", what, took.count(),
                  watch.during(10s, "emails").oldestCount.count());
        }
    }
}

} // namespace qs::test
