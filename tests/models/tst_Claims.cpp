#include "models/presenters/tables.h"
#include "tests/support/scriptedwatch.h"
#include "tests/support/suite.h"

#include <QRandomGenerator>

namespace {

template <typename T>
void makeBound(Reading<T>& reading, T most)
{
    reading = {std::min(reading.value(), most), Quality::AtLeast, reading.readAt()};
}

} // namespace

/// No claim beyond the reading.
class ClaimsTest : public QObject
{
    Q_OBJECT

    static TrueQueue calm(double) { return {3, 0.5, 20, 20, 2}; }
    static TrueQueue draining(double t) { return {300'000 - 2500 * t, 400, 0, 2500, 8}; }
    static TrueQueue growing(double t) { return {1000 + 5500 * t, 40 + t / 2, 8000, 2500, 8}; }
    static TrueQueue stalled(double t) { return {500, 60 + t, 0, 0, 0}; }

    static void boundTheDepth(QueueStats& queue) { makeBound<qint64>(queue.ready, 200); }
    static void hideTheRates(QueueStats& queue) { queue.jobsIn = queue.jobsOut = Rate::unavailable("not read"); }
    static ScriptedWatch::Edit frozenAs(const QueueStats& last)
    {
        return [last](QueueStats& queue) { queue = last; };
    }

private slots:
    void aReadingProvesOnlyWhatItCan()
    {
        const Instant now(1000s);
        const auto bounds = [&](const Count& count, Seconds interval = 2s) { return Bounds(count, {now, interval}); };
        const Bounds exact = bounds({100, Quality::Exact, now});
        QVERIFY(exact.provesAtLeast(100) && exact.provesAtMost(100) && !exact.provesBelow(100));
        const Bounds bound = bounds({100, Quality::AtLeast, now});
        QVERIFY(bound.provesAtLeast(100) && !bound.provesBelow(1'000'000) && !bound.figure());
        const Bounds estimate = bounds(Count(100, Quality::Estimate, now).withMargin(10));
        QVERIFY(estimate.provesAtLeast(90) && !estimate.provesAtLeast(91));
        QVERIFY(estimate.provesAtMost(110) && !estimate.provesBelow(110));
        for (const Count& useless : {Count(100, Quality::Exact, now - 31s), Count::unavailable("locked")})
            QVERIFY(!bounds(useless).provesAtLeast(0) && !bounds(useless).provesBelow(1'000'000));
        QVERIFY(bounds({100, Quality::Exact, now - 14min}, 5min).provesAtLeast(100));
    }

    void aLowerBoundGivesNoForecast()
    {
        ScriptedWatch watch;
        watch.run(46s, draining);
        QS_CONTAINS(watch.causeOf("backlog-age"), "drains in about 76 s");
        watch.run(40s, draining, boundTheDepth);
        QS_CONTAINS(watch.causeOf("backlog-age"), "its depth is only a lower bound");
    }

    void ratesThatAreLowerBoundsGiveNoForecast()
    {
        ScriptedWatch watch;
        watch.run(2s, draining, [](QueueStats& queue) { makeBound(queue.jobsOut, 5.0); });
        QVERIFY(!watch.forecast());
    }

    void aQueueThatSharesItsTableGetsAForecast()
    {
        const auto slow = [](double t) { return TrueQueue{25'000 - 20 * t, 400, 0, 20, 2}; };
        ScriptedWatch counted;
        counted.run(40s, slow, hideTheRates);
        QS_CONTAINS(counted.causeOf("backlog-age"), "drains in about 20 min");

        // Its estimates move less than their error at first.
        QRandomGenerator random(1);
        const auto estimate = [&](QueueStats& queue) {
            queue.ready =
                Count(queue.ready.value() + random.bounded(-100, 100), Quality::Estimate, queue.ready.readAt())
                    .withMargin(500);
        };
        ScriptedWatch rated;
        rated.run(40s, slow, estimate);
        QS_CONTAINS(rated.causeOf("backlog-age"), "drains in about 20 min");
        ScriptedWatch unrated;
        const auto both = [&](QueueStats& queue) {
            estimate(queue);
            hideTheRates(queue);
        };
        unrated.run(40s, slow, both);
        QVERIFY(!unrated.forecast());
        unrated.run(90s, slow, both);
        QVERIFY(std::abs(unrated.forecast().value_or(Forecast()).growthPerSecond + 20) < 2);
    }

    void aFrozenCountIsNeitherAStallNorGrowth()
    {
        ScriptedWatch watch;
        watch.run(28s, growing);
        const QueueStats last = watch.queue();
        watch.run(32s, growing, frozenAs(last));
        for (int poll = 0; poll < 20; ++poll) {
            watch.run(2s, growing, frozenAs(last));
            QVERIFY(!watch.trend() && !watch.forecast() && watch.fetching() == FetchActivity::Unknown);
            QVERIFY(!watch.open("consumer-stalled"));
            QS_CONTAINS(watch.verdict().headline, "cannot see the depth of emails: it was last read");
        }
        // A higher count after the hole does not continue the rise before it.
        watch.run(4s, draining);
        QVERIFY(!watch.trend());
    }

    void growthIsSeenAtAnyInterval_data()
    {
        QTest::addColumn<Seconds>("interval");
        for (const Seconds interval : {Seconds(100ms), Seconds(2s), Seconds(40s), Seconds(5min)})
            QTest::newRow(qPrintable(formatDuration(interval))) << interval;
    }

    void growthIsSeenAtAnyInterval()
    {
        QFETCH(Seconds, interval);
        ScriptedWatch watch(interval);
        watch.run(40s + interval * 4, growing);
        QVERIFY(watch.open("backlog-growing"));
        QS_CONTAINS(watch.open("backlog-growing")->finding.summary, "growing by 5,500 jobs/s");
    }

    void estimatesShowSlowGrowthOverALongerTime()
    {
        const auto story = [](double t) { return TrueQueue{50'000 + 20 * std::min(t, 140.0), 100, 40, 20, 2}; };
        const auto estimate = [](QueueStats& queue) {
            queue.ready = Count(queue.ready.value(), Quality::Estimate, queue.ready.readAt()).withMargin(500);
        };
        ScriptedWatch watch;
        watch.run(60s, story, estimate);
        QVERIFY(!watch.open("backlog-growing"));
        watch.run(80s, story, estimate);
        QVERIFY(watch.open("backlog-growing"));
        watch.run(100s, story, estimate);
        QVERIFY(!watch.open("backlog-growing"));
    }

    void aWeakReadingClosesNoAlert()
    {
        ScriptedWatch watch;
        watch.run(40s, [](double t) { return TrueQueue{500 + t * 10, 600 + t, 10, 0, 0}; });
        watch.run(60s, calm, [](QueueStats& queue) {
            boundTheDepth(queue);
            makeBound<Seconds>(queue.oldestReady, 1s);
            makeBound<qint64>(queue.running, 0);
            hideTheRates(queue);
        });
        for (const char* rule : {"backlog-age", "backlog-growing", "consumer-stalled"})
            QVERIFY2(watch.open(rule) && watch.open(rule)->unconfirmed, rule);
        watch.run(10s, calm);
        QCOMPARE(watch.verdict().health, Health::Healthy);
    }

    void workersThatMayBeBusyAreNotStalled()
    {
        ScriptedWatch idle;
        idle.run(20s, stalled);
        QVERIFY(idle.open("consumer-stalled"));

        ScriptedWatch watch;
        const auto uncounted = [](QueueStats& queue) { queue.running = Count::unavailable("no index"); };
        watch.run(100s, stalled, uncounted);
        QVERIFY(!watch.open("consumer-stalled"));
        QS_CONTAINS(watch.verdict().detail, "Cannot see whether the workers of emails are busy or stalled");
        watch.run(220s, stalled, uncounted);
        QVERIFY(watch.open("consumer-stalled"));
    }

    void allIsNotWellOnAWeakFigure()
    {
        const std::pair<ScriptedWatch::Edit, QString> cases[]{
            {boundTheDepth, "cannot see the depth of emails: only a lower bound was read, ≥3"},
            {[](QueueStats& queue) { queue.ready = Count(3, Quality::Exact, queue.ready.readAt() - 70s); },
             "cannot see the depth of emails: it was last read 70 s ago"},
            {[](QueueStats& queue) { queue.ready = Count::unavailable("it is locked"); },
             "cannot count emails: it is locked"},
            {[](QueueStats& queue) { makeBound<Seconds>(queue.oldestReady, 1s); },
             "cannot see the backlog age of emails: only a lower bound was read, ≥500 ms"}};
        for (const auto& [weaken, headline] : cases) {
            ScriptedWatch watch;
            watch.run(4s, calm, weaken);
            QCOMPARE(watch.verdict().headline, headline);
            QCOMPARE(watch.status(), CheckStatus::CouldNotSee);
            QCOMPARE(watch.metric("source_blind", "db"), "1");
            watch.run(2s, calm);
            QCOMPARE(watch.status(), CheckStatus::Healthy);
        }
    }

    void aRuleThatThrowsIsABlindSpot()
    {
        ScriptedWatch watch;
        Sample broken = watch.sampleOf(calm(0));
        broken.serverHealth.emplace();
        broken.tables.front().name = "public.other";
        watch.accept(broken);
        QCOMPARE(watch.verdict().health, Health::Unknown);
        QS_CONTAINS(watch.verdict().headline, "cannot see what the rule stale-statistics checks");
        QCOMPARE(watch.json()["unavailable"][0]["why"].toString(), "the rule failed: public.jobs has no figures");
        QS_CONTAINS(watch.text(), "Cannot see what the rule stale-statistics checks");
        QCOMPARE(watch.status(), CheckStatus::CouldNotSee);
        watch.run(2s, calm);
        QCOMPARE(watch.verdict().health, Health::Healthy);
    }

    void aBetterReadingStaysWhileItHolds()
    {
        const auto level = [](double) { return TrueQueue{166'000, 20, 100, 100, 2}; };
        ScriptedWatch watch;
        watch.run(2s, level);
        watch.run(28s, level, boundTheDepth);
        QCOMPARE(watch.history().series(Metric::Ready, ScriptedWatch::id()).at(watch.now()).low, 166'000);
        QCOMPARE(watch.metric("queue_jobs", "ready"), "166000");
        QCOMPARE(watch.metric("queue_jobs_at_least", "ready"), "");

        watch.run(4s, level, boundTheDepth);
        QCOMPARE(watch.metric("queue_jobs", "ready"), "");
        QCOMPARE(watch.metric("queue_jobs_at_least", "ready"), "200");
    }

    void aReadingThatContradictsABetterOneReplacesIt()
    {
        ScriptedWatch bounded;
        bounded.run(2s, calm);
        bounded.run(2s, growing, boundTheDepth);
        QCOMPARE(formatReading(bounded.queue().ready), "≥200");

        ScriptedWatch estimated;
        estimated.run(2s, growing);
        estimated.run(2s, growing, [](QueueStats& queue) {
            queue.ready = Count(12'000, Quality::Estimate, queue.ready.readAt()).withMargin(240);
        });
        QCOMPARE(formatReading(estimated.queue().ready), "≈12,000");
    }

    void reportsSayHowFarAFigureGoes()
    {
        ScriptedWatch watch;
        Sample sample = watch.sampleOf({50'000, 20, 7, 6, 2});
        QueueStats& queue = sample.queues.front();
        queue.ready = Count(50'000, Quality::Estimate, sample.at).withMargin(900);
        makeBound<Seconds>(queue.oldestReady, 9s);
        makeBound(queue.jobsOut, 4.0);
        sample.tables.front().jobsIn = {58, Quality::Estimate, sample.at};
        sample.tables.front().jobsOut = {57, Quality::Estimate, sample.at};
        sample.isSlow = true;
        sample.cost.allowedShare = 0.1;
        QCOMPARE(queueTable(sample).rows.at(0).cells.at(2).tip, "≈50,000 ±900");
        watch.accept(sample);

        QCOMPARE(watch.metric("queue_jobs_margin", "ready"), "900");
        QCOMPARE(watch.metric("queue_oldest_ready_seconds", "emails"), "");
        QCOMPARE(watch.metric("queue_oldest_ready_seconds_at_least", "emails"), "9");
        QCOMPARE(watch.metric("queue_jobs_in_per_second", "queue"), "7");
        QCOMPARE(watch.metric("queue_jobs_in_per_second", "table"), "");
        QCOMPARE(watch.metric("queue_jobs_out_per_second", "queue"), "");
        QCOMPARE(watch.metric("queue_jobs_out_per_second", "table"), "57");
        QCOMPARE(watch.metric("queue_jobs_out_per_second_at_least", "queue"), "4");

        const QJsonValue json = watch.json();
        QCOMPARE(json["queues"][0]["ready_margin"], QJsonValue(900));
        QCOMPARE(json["queues"][0]["rates_are_lower_bounds"], QJsonValue(true));
        QCOMPARE(json["tables"][0]["in_per_second"], QJsonValue(58));
        QCOMPARE(json["slow"], QJsonValue(true));
        QCOMPARE(json["monitor_allowed_share"], QJsonValue(0.1));
    }

    void weakerReadingsNeverClaimMoreThanTheTruth()
    {
        int stalls = 0;
        int forecasts = 0;
        int allClears = 0;
        for (int seed = 0; seed < 120; ++seed) {
            QRandomGenerator random(seed);
            const double size = 200 + random.bounded(100'000.0);
            const double rate = 1 + random.bounded(size / 200);
            const double age = 35 + random.bounded(600.0);
            const std::function<TrueQueue(double)> stories[]{
                calm,
                [&](double t) {
                    return TrueQueue{size + rate * t, age + t, rate, 0, 0};
                },
                [&](double) {
                    return TrueQueue{size, age, rate, rate, 0};
                },
                [&](double t) {
                    return TrueQueue{size - rate * t, age, 0, rate, 0};
                },
                [&](double t) {
                    return TrueQueue{size + rate * t, age + t / 2, rate * 2, rate, 0};
                }};
            const auto& story = stories[seed % 5];

            // Each figure is, from the start, read well, read as a lower bound, read once, or read long ago.
            enum Way { Well, Bound, Once, LongAgo };
            const Way ways[]{Way(random.bounded(4)), Way(random.bounded(4)), Way(random.bounded(4)),
                             Way(random.bounded(4))};
            const double share = random.bounded(1.0);
            const auto weaken = [&]<typename T>(Reading<T>& reading, const Reading<T>& first, Way way) {
                if (way == Bound)
                    makeBound(reading, static_cast<T>(plainNumber(first.value()) * share));
                else if (way != Well)
                    reading = {first.value(), first.quality(), first.readAt() - (way == Once ? 0s : 1min)};
            };
            ScriptedWatch truth;
            ScriptedWatch weak;
            const QueueStats first = weak.sampleOf(story(0)).queues.front();
            while (weak.elapsed() < 70) {
                truth.run(2s, story);
                weak.run(2s, story, [&](QueueStats& queue) {
                    weaken(queue.ready, first.ready, ways[0]);
                    weaken(queue.oldestReady, first.oldestReady, ways[1]);
                    weaken(queue.jobsIn, first.jobsIn, ways[2]);
                    weaken(queue.jobsOut, first.jobsOut, ways[3]);
                });
                const QByteArray where = say("seed %1 at %2 s", seed, weak.elapsed()).toUtf8();
                if (weak.fetching() == FetchActivity::Stalled) {
                    ++stalls;
                    QVERIFY2(truth.fetching() == FetchActivity::Stalled, where);
                }
                if (const auto forecast = weak.forecast()) {
                    ++forecasts;
                    const double real = truth.forecast().value_or(Forecast{1e9}).growthPerSecond;
                    QVERIFY2(ways[0] != Bound && ways[0] != LongAgo && std::abs(forecast->growthPerSecond - real) < 0.5,
                             where);
                }
                QVERIFY2(!weak.trend() || ways[0] == Well, where);
                // By now every figure that was read once is old, and every hold has passed.
                if (weak.elapsed() > 45 && weak.verdict().health == Health::Healthy) {
                    ++allClears;
                    QVERIFY2(truth.verdict().health == Health::Healthy, where);
                }
            }
        }
        QVERIFY(stalls > 0 && forecasts > 0 && allClears > 0);
    }
};

QS_SUITE(ClaimsTest)
#include "tst_Claims.moc"
