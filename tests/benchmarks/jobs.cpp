#include "models/monitor/connector.h"
#include "tests/benchmarks/benchmarks.h"
#include "tests/benchmarks/livewatch.h"

#include <QCoreApplication>
#include <QThread>

namespace qs::test {

namespace {

void addFinishedOrders(Database& db, int first, int last)
{
    db.run(say("INSERT INTO pgboss.job (id, name, state, data, created_on) SELECT lpad(to_hex(n), 32, '0')::uuid, "
               "'emails', 'completed', jsonb_build_object('order', n, 'to', 'c' || n || '@example.com'), now() - "
               "interval '1 day' + n * interval '1 ms' FROM generate_series(%1, %2) n",
               first, last));
    db.run("ANALYZE");
}

/// From connecting to the first jobs, and to the end if `toTheEnd`.
void timeSearch(const char* what, const Database& db, const JobFilter& filter, bool toTheEnd)
{
    const Config config = configFrom();
    const JobSearch search{.filter = filter};
    std::stop_source stop;
    std::optional<Seconds> first;
    const Seconds began = steadyNow();
    const JobMatches found = searchJobs(Source::resolve(db.url(), config), config.systems, search, stop.get_token(),
                                        [&](const JobMatches& soFar) {
                                            if (first || soFar.jobs.empty())
                                                return;
                                            first = steadyNow() - began;
                                            if (!toTheEnd)
                                                stop.request_stop();
                                        });
    qInfo("  %s: first jobs after %.0f ms; ended after %.2f s with %lld", what, first.value_or(0s).count() * 1000,
          (steadyNow() - began).count(), found.matched);
}

void measureSearches(const PgServer& server)
{
    Database db(server);
    runClient("pg-boss", {"12.40", db.url(), "fill"});
    addFinishedOrders(db, 1, 1'000'000);
    timeSearch("payload of 1 M rows", db, {.payload = "c48151@"}, true);
    for (int million = 1; million < 10; ++million)
        addFinishedOrders(db, million * 1'000'000 + 1, (million + 1) * 1'000'000);
    timeSearch("10 M, no filter", db, {}, false);
    timeSearch("10 M, finished", db, {.queue = "emails", .state = JobState::Finished}, false);
    timeSearch("10 M, ready", db, {.queue = "emails", .state = JobState::Ready}, false);
    timeSearch("10 M, by id", db, {.id = "00000000-0000-0000-0000-000000000011"}, true);
    timeSearch("10 M, the 2 failed among the oldest", db, {.state = JobState::Failed}, true);
}

/// With Queuescope if `apiBatch` is 0.
void measureRetry(const PgServer& server, int jobs, int apiBatch)
{
    Database db(server);
    runClient("pg-boss", {"12.40", db.url(), "failOrders", "1"});
    db.run(
        say("INSERT INTO pgboss.job (name, state, data, output, completed_on, retry_limit) SELECT name, state, data, "
            "output, completed_on, 0 FROM pgboss.job, generate_series(2, %1) WHERE state = 'failed'",
            jobs));
    db.run("VACUUM ANALYZE");
    const auto workers = Background::client("pg-boss", {"12.40", db.url(), "work", "orders"});
    QThread::sleep(2);
    QString outcome;
    if (apiBatch > 0) {
        const QString took = runClient("pg-boss", {"12.40", db.url(), "retryAll", "orders", QString::number(apiBatch)});
        outcome = say("pg-boss's API, %1 to a call: %2 s", apiBatch, took.left(5));
    } else {
        const Seconds began = steadyNow();
        Background run(programPath(), {"jobs", db.url(), "--queue", "orders", "--retry", "--apply"});
        QString peak;
        const QString status = say("/proc/%1/status", run.process().processId());
        while (!run.process().waitForFinished(50))
            peak = std::max(peak, readFile(status).section("VmHWM:", 1).section('\n', 0, 0));
        outcome = say("Queuescope: %1 s with its search, at most %2", (steadyNow() - began).count(), peak.trimmed());
    }
    const QJsonObject account = workers->stop().json();
    qInfo("  retry of %d by %s; %lld left; slowest worker statement %.0f ms, %d jobs run twice", jobs,
          qUtf8Printable(outcome), db.number("SELECT count(*) n FROM pgboss.job WHERE state = 'failed'"),
          account["slowestMs"].toDouble(), account["twice"].toInt());
}

} // namespace

/// `queuescope_benchmarks jobs retry` only compares the retry with pg-boss's API.
void measureJobs()
{
    const auto server = startQuietServer(newestMajor());
    for (const int apiBatch : {0, 1000, 100'000})
        measureRetry(*server, 100'000, apiBatch);
    if (QCoreApplication::arguments().value(2) == u"retry")
        return;
    measureRetry(*server, 400'000, 0);
    measureSearches(*server);
}

} // namespace qs::test
