#include "tests/support/upgradeload.h"

#include "models/figures/format.h"

namespace qs::test {

Finished runFix(const QString& url, const QStringList& arguments)
{
    return runQueuescope(QStringList{"fix", url, "--format", "json"} + arguments);
}

double proofRatio(const Finished& run, const QString& ending)
{
    for (const auto& item : run.json()["proof"].toArray()) {
        const QJsonObject each = item.toObject();
        if (each["what"].toString().endsWith(ending))
            return each["before_value"].toDouble() / std::max(each["after_value"].toDouble(1e18), 1.0);
    }
    throw Error(say("no proof of %1 in %2%3", ending, run.out.right(2000), run.err));
}

UpgradeUnderLoad upgradeUnderLoad(Database& db, int jobsEach)
{
    runClient("pg-boss", {"12.29", db.url(), "partitions"});
    db.runAndFlush(say("SET session_replication_role = replica;"
                       "INSERT INTO pgboss.job (name, created_on) SELECT name, clock_timestamp()"
                       " FROM pgboss.queue, generate_series(1, %1) WHERE partition; ANALYZE pgboss.job",
                       jobsEach));
    const auto workers = Background::client("pg-boss", {"12.29", db.url(), "work"});
    db.waitUntil("EXISTS (SELECT FROM pgboss.job WHERE name = 'q0' AND state = 'completed')");

    const Instant started = clockNow();
    UpgradeUnderLoad run{runFix(db.url(), {"upgrade-pg-boss", "--apply"}), clockNow() - started};
    db.waitUntil("EXISTS (SELECT FROM pgboss.job WHERE name = 'q0' AND started_on > now() - interval '100 ms')");
    run.workers = workers->stop().json();
    return run;
}

} // namespace qs::test
