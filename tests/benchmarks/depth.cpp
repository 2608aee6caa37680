#include "tests/benchmarks/benchmarks.h"
#include "tests/benchmarks/livewatch.h"
#include "tests/support/jobflow.h"

#include <deque>
#include <future>

namespace qs::test {

namespace {

/// The indexes are built afterwards, which is quicker and leaves the same entries.
void fillWithFinishedJobs(Database& db, int jobs)
{
    runClient("pg-boss", {"12.30", db.url(), "fill"});
    PgConnection loader(db.spec(), "loader");
    const auto run = [&](const QString& sql) { return loader.execute({sql}, 1h); };
    const DbRows indexes =
        run("SELECT indexname, indexdef FROM pg_indexes WHERE tablename = 'job_common' AND indexname NOT LIKE '%pkey'");
    run("SET session_replication_role = replica; TRUNCATE pgboss.job");
    for (const DbRow& index : indexes)
        run("DROP INDEX pgboss." + index.text("indexname"));
    run(say("INSERT INTO pgboss.job_common (id, name, state, data, created_on, start_after, started_on, completed_on) "
            "SELECT lpad(to_hex(n), 32, '0')::uuid, 'emails', 'completed', jsonb_build_object('n', n), at, at, at, at "
            "FROM (SELECT generate_series(1, %1) n) numbers, LATERAL (SELECT now() - interval '1 h' AS at) times",
            jobs));
    run("VACUUM ANALYZE pgboss.job");
    for (const DbRow& index : indexes)
        run(index.text("indexdef"));
}

/// An application's pool of 500: ten are always at work, and the others run a statement every 5 s.
class Crowd
{
public:
    explicit Crowd(Database& db) : m_db(db)
    {
        for (int i = 0; i < 10; ++i)
            db.repeat("busy", "SELECT pg_sleep(0.5)", 0s);
        for (int i = 0; i < 490; ++i)
            m_pool.emplace_back(db.spec(), "pool");
        m_thread = std::jthread([this](const std::stop_token& stop) {
            for (size_t turn = 0; sleepUnlessStopped(stop, 10ms); ++turn)
                m_pool[turn % m_pool.size()].execute({say("SELECT 'order %1' AS name, now() AS seen_at", turn)});
        });
    }
    ~Crowd() { m_db.dismiss("busy"); }

private:
    Database& m_db;
    std::deque<PgConnection> m_pool;
    std::jthread m_thread;
};

/// A trickle of jobs keeps the counters moving, so that the table is read at every poll.
void besideTrickle(Database& db, const std::function<void()>& work)
{
    JobFlow flow(db);
    flow.setRates(10, 10);
    work();
    flow.setRates(0, 0);
    flow.finish(flow.ready());
}

/// Each flow begins with the same ids.
void removeJobsOfFlow(Database& db)
{
    db.runAndFlush("DELETE FROM pgboss.job WHERE name = 'emails' AND id > 'f0000000-0000-0000-0000-000000000000'");
}

/// By the database's own counters, catalogs included. Only a backend that has left has reported all of its own.
double buffersBesideTrickle(Database& db, const std::function<void()>& work)
{
    PgConnection books(db.spec().with("dbname", "postgres"), "books");
    const auto buffers = [&] {
        while (
            !books.execute({"SELECT FROM pg_stat_activity WHERE application_name IN ('queuescope', 'loader', 'flow')"})
                 .empty())
            sleepUnlessStopped({}, 100ms);
        sleepUnlessStopped({}, 2s);
        return books
            .execute({"SELECT blks_hit + blks_read n FROM pg_stat_database WHERE datname = $1",
                      {db.spec().options()["dbname"]}})
            .at(0)
            .integer("n");
    };
    const qint64 before = buffers();
    besideTrickle(db, work);
    const qint64 read = buffers() - before;
    removeJobsOfFlow(db);
    return static_cast<double>(read);
}

void measureCalmBuffers(Database& db)
{
    LiveWatch::Stretch minute;
    const double watched = buffersBesideTrickle(db, [&] { minute = LiveWatch(db, db.url()).during(60s, "emails"); });
    const double unwatched = buffersBesideTrickle(db, [] { sleepUnlessStopped({}, 60s); });
    const double each = (watched - unwatched) / minute.polls;
    const double own = runClient("pg-boss", {"12.30", db.url(), "statisticsBuffers", "emails"}).toDouble();
    qInfo("  no backlog, 10 jobs/s: %.0f buffers a poll, %.2f%% of the %.0f of pg-boss's statistics query (%.2f%% with "
          "the jobs' own); %.2f%% of a core, shown as %.2f%%",
          each, each / own * 100, own, watched / minute.polls / own * 100, minute.coreShare * 100,
          minute.shownShare * 100);
}

void measureCalmCrowd(Database& db)
{
    besideTrickle(db, [&] {
        const Crowd crowd(db);
        LiveWatch watch(db, db.url());
        watch.during(10s, "emails");
        const LiveWatch::Stretch minute = watch.during(60s, "emails");
        qInfo("  no backlog, 500 sessions: %.2f%% of a core, shown as %.2f%%; at most %.1f s old",
              minute.coreShare * 100, minute.shownShare * 100, minute.oldestCount.count());
    });
    removeJobsOfFlow(db);
}

void measureStretch(const char* what, Seconds length, LiveWatch& watch, const JobFlow& flow)
{
    double worst = 0;
    int exact = 0;
    int outsideMargin = 0;
    int withoutFigure = 0;
    const LiveWatch::Stretch stretch = watch.during(length, "emails", [&](const Sample& sample) {
        const QueueStats queue = watch.queue("emails");
        const Count& ready = queue.ready;
        if (qEnvironmentVariableIsSet("QUEUESCOPE_BENCHMARK_TRACE"))
            qInfo("    %s ±%.0f (%lld now), %.1f s old, oldest %s, running %s, in %s, out %s; %.0f ms",
                  qUtf8Printable(formatReading(ready)), ready.margin().value_or(0), flow.ready(),
                  (sample.at - ready.readAt()).count(), qUtf8Printable(formatReading(queue.oldestReady)),
                  qUtf8Printable(formatReading(queue.running)), qUtf8Printable(formatReading(queue.jobsIn)),
                  qUtf8Printable(formatReading(queue.jobsOut)), sample.cost.thisPoll.count() * 1000);
        if (!ready.isKnown() || ready.isLowerBound()) {
            ++withoutFigure;
            return;
        }
        const auto error = static_cast<double>(flow.errorOf(ready.value(), ready.readAt()));
        worst = std::max(worst, error / std::max(1.0, static_cast<double>(ready.value())));
        exact += ready.isExact() ? 1 : 0;
        outsideMargin += error > ready.margin().value_or(0) ? 1 : 0;
    });
    const QueueStats last = watch.queue("emails");
    qInfo("  %s: worst error %.2f%%, at most %.1f s old; of %d polls %d exact, %d outside their margin, %d without a "
          "figure; "
          "%.1f%% of a core; %d round trips; in %s, out %s, running %s",
          what, worst * 100, stretch.oldestCount.count(), stretch.polls, exact, outsideMargin, withoutFigure,
          stretch.coreShare * 100, stretch.mostRoundTrips, qUtf8Printable(formatReading(last.jobsIn)),
          qUtf8Printable(formatReading(last.jobsOut)), qUtf8Printable(formatReading(last.running)));
}

void measureIncidents(Database& db)
{
    JobFlow flow(db);
    LiveWatch watch(db, db.url());
    // A million jobs are added in one go, and the monitor gets a few polls to see that before it is judged.
    const auto jump = [&](const std::function<void()>& change, int in, int out) {
        const auto done = std::async(std::launch::async, change);
        watch.until([&] { return done.wait_for(0s) == std::future_status::ready; }, 1h);
        flow.setRates(in, out);
        watch.during(10s, "emails");
    };

    watch.during(5s, "emails");
    flow.setRates(8000, 2500);
    measureStretch("growing from 0 to 300,000", 55s, watch, flow);
    jump([&] { flow.add(780'000 - flow.ready()); }, 8000, 2500);
    measureStretch("growing to 1 M", 30s, watch, flow);
    flow.setRates(0, 2500);
    measureStretch("draining from 1 M", 30s, watch, flow);

    db.hold("report", "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
    flow.setRates(5000, 3000);
    measureStretch("1 M under a held horizon", 30s, watch, flow);
    jump(
        [&] {
            flow.setRates(0, 0);
            flow.finish(flow.ready());
            flow.add(300'000);
        },
        0, 2500);
    measureStretch("300,000 draining behind 1.2 M taken under that horizon", 40s, watch, flow);

    std::optional<Crowd> crowd;
    jump([&] { crowd.emplace(db); }, 2500, 2500);
    measureStretch("a steady backlog beside 500 sessions", 40s, watch, flow);

    flow.setRates(0, 0);
    const qint64 truth = db.number("SELECT count(*) n FROM pgboss.job WHERE state < 'active' AND NOT blocked");
    if (truth != flow.ready())
        throw Error(say("the flow's own count is %1, and SQL's is %2", flow.ready(), truth));
}

} // namespace

void measureDepth()
{
    const int finished = qEnvironmentVariable("QUEUESCOPE_BENCHMARK_JOBS", "10000000").toInt();
    for (const int major : benchmarkedVersions()) {
        qInfo("PostgreSQL %d, %s finished jobs", major, qUtf8Printable(formatCount(finished)));
        const auto server = startQuietServer(major, {"max_connections=600"});
        Database db(*server);
        fillWithFinishedJobs(db, finished);
        if (runsPart("buffers"))
            measureCalmBuffers(db);
        if (runsPart("sessions"))
            measureCalmCrowd(db);
        if (runsPart("incidents"))
            measureIncidents(db);
    }
}

} // namespace qs::test
