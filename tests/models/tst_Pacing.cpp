#include "models/polling/budget.h"
#include "models/stores/counts/flowmeter.h"
#include "models/stores/postgres/counting/pagemap.h"
#include "tests/support/suite.h"

#include <QRandomGenerator>

/// Seeded property tests of the budget, and of the arithmetic behind estimates and rates.
class PacingTest : public QObject
{
    Q_OBJECT

    struct Recurring {
        Purpose purpose;
        Seconds cost;
        int runs = 0;
        int waited = 0;
    };

    /// Each asks at every poll, two seconds apart.
    static void pollFor(Seconds length, Budget& budget, double share, Seconds& now, std::vector<Recurring>& queries)
    {
        for (const Seconds end = now + length; now < end; now += 2s) {
            budget.advance(now, share);
            std::vector<Request> requests;
            for (Recurring& query : queries) {
                const auto take = [&query](const Reply&) {
                    ++query.runs;
                    query.waited = 0;
                };
                if (query.purpose != Purpose::Vital || budget.allowsPoll())
                    requests.push_back({query.purpose, query.cost, static_cast<double>(++query.waited), {}, take});
            }
            for (const Budget::Admitted& each : budget.admit(requests)) {
                budget.settle(each, each.expected);
                each.request.take({});
            }
        }
    }

private slots:
    void aStalledServerLeavesNoDebtButASlowOneDoes()
    {
        Budget budget;
        Seconds now{};
        const auto pollTaking = [&](Seconds cost) {
            budget.advance(now += 2s, 0.01);
            const bool polls = budget.allowsPoll();
            if (polls)
                budget.settle(budget.admit({{Purpose::Vital}}).front(), cost);
            return polls;
        };
        QVERIFY(pollTaking(1ms) && pollTaking(4s) && pollTaking(1ms) && pollTaking(1ms) && pollTaking(1ms));
        QVERIFY(pollTaking(1s) && pollTaking(1s) && !pollTaking(1ms));
        const Seconds stopped = now;
        while (!pollTaking(1ms))
            QVERIFY(now - stopped <= 30s);
    }

    void aBudgetKeepsToItsShareAndSparesTheCheap()
    {
        for (int seed = 0; seed < 20; ++seed) {
            QRandomGenerator random(seed);
            const double share = seed % 2 == 0 ? 0.01 : 0.1;
            std::vector<Recurring> queries{{Purpose::Vital, 3ms}, {Purpose::Count, 1ms}};
            for (int count = random.bounded(5, 40); count > 0; --count)
                queries.push_back(
                    {count % 2 == 0 ? Purpose::Count : Purpose::Detail, Seconds(0.02 + random.bounded(0.2))});
            Budget budget;
            Seconds now = 1h;
            pollFor(2h, budget, share, now, queries);

            QVERIFY(budget.spent() <= 2h * share && budget.spent() > 2h * share * 0.6);
            QVERIFY(queries[0].runs == 3600 && queries[1].runs == 3600);
            QVERIFY(std::all_of(queries.begin(), queries.end(), [](const Recurring& query) { return query.runs > 0; }));
        }
    }

    void whatWasSavedInAnIncidentIsNotSpentOnceItIsCalm()
    {
        Budget budget;
        Seconds now = 1h;
        std::vector<Recurring> none;
        pollFor(10min, budget, 0.1, now, none);
        std::vector<Recurring> hungry(300, {Purpose::Count, 1ms});
        hungry.insert(hungry.end(), 300, {Purpose::Detail, 1ms});
        pollFor(1min, budget, 0.01, now, hungry);
        QVERIFY(budget.spent() <= 1min * 0.01 && budget.spent() > 1min * 0.005);
    }

    void anEstimateIsWithinItsMargin()
    {
        constexpr qint64 pages = 100'000;
        for (int seed = 0; seed < 60; ++seed) {
            QRandomGenerator random(seed);
            // Runs of full pages, with or without single rows scattered all over.
            std::vector<qint64> rows(pages);
            for (qint64& page : rows)
                page = seed % 3 == 0 ? random.bounded(8) : 0;
            for (int run = random.bounded(1, 6); run > 0; --run) {
                const qint64 length = random.bounded(2000, 10'000);
                std::fill_n(rows.begin() + random.bounded(pages - length), length, 50);
            }
            const auto truth = static_cast<double>(std::accumulate(rows.begin(), rows.end(), qint64(0)));

            PageMap map;
            for (int survey = 0; survey < 3; ++survey) {
                const auto pieces = map.plan(pages, {300, 3000, 1000}, random);
                std::map<size_t, qint64> found;
                qint64 covered = 0;
                for (size_t i = 0; i < pieces.size(); ++i) {
                    const PagePiece& piece = pieces[i];
                    QCOMPARE(piece.stripeFirst, covered);
                    covered += piece.stripePages;
                    const auto first = rows.begin() + piece.first;
                    if (const qint64 jobs = std::accumulate(first, first + piece.pages, qint64(0)); jobs > 0) {
                        found[i] = jobs;
                        map.mark(PageMap::Waiting, piece.stripeFirst - piece.stripePages, covered + piece.stripePages);
                    }
                }
                QCOMPARE(covered, pages);
                const PageEstimate estimate = estimateFromPieces(pieces, found);
                QVERIFY2(std::abs(estimate.total - truth) <= estimate.margin, qPrintable(say("seed %1", seed)));
                QVERIFY(survey == 0 || std::abs(estimate.total - truth) < truth * 0.02);
            }
        }
    }

    void theSurveyCatchesUpWithRowsThatFillFreeSpace()
    {
        for (int seed = 0; seed < 30; ++seed) {
            QRandomGenerator random(seed);
            const qint64 pagesPerSurvey = random.bounded(20, 100);
            const qint64 start = random.bounded(1000, 50'000);
            PageMap map;
            map.mark(PageMap::New, start, start + pagesPerSurvey);
            for (int survey = 1; survey <= 40; ++survey) {
                // A row counts as new for ten surveys.
                const qint64 end = start + survey * pagesPerSurvey;
                const qint64 first = std::max(start, end - 10 * pagesPerSurvey);
                const auto pieces = map.plan(100'000, {.recent = 300}, random);
                std::set<size_t> withNewRows;
                qint64 covered = 0;
                for (size_t i = 0; i < pieces.size(); ++i) {
                    const PagePiece& piece = pieces[i];
                    covered +=
                        std::max<qint64>(0, std::min(end, piece.stripeEnd()) - std::max(first, piece.stripeFirst));
                    if (piece.first < end && piece.first + piece.pages > first) {
                        withNewRows.insert(i);
                        map.mark(PageMap::New, piece.stripeFirst, piece.stripeEnd() + 2 * PageMap::zonePages);
                    }
                }
                map.extendPastNewRows(pieces, withNewRows);
                QVERIFY2(survey < 10 || covered >= (end - first) * 3 / 4, qPrintable(say("seed %1", seed)));
            }
        }
    }

    void aRateDoesNotReachBackOverALongGap()
    {
        FlowMeter meter;
        Rate in;
        for (const auto& [second, cameDue] : {std::pair{0, 0}, {20, 50'000}, {24, 0}}) {
            const Instant at{Seconds(second)};
            Counted counted{.queues = {{"q", {.ready = {50'000, Quality::Exact, at}}}}, .cameDue = {{"q", cameDue}}};
            meter.measure(counted, second, at);
            in = counted.queues["q"].jobsIn;
        }
        QCOMPARE(in.value(), 0.0);
    }

    void ratesFromCountsNeverPassTheTruth()
    {
        for (int seed = 0; seed < 30; ++seed) {
            QRandomGenerator random(seed);
            FlowMeter meter;
            qint64 ready = seed % 2 == 0 ? 0 : 10'000;
            const qint64 in = random.bounded(1, 50);
            const qint64 capacity = random.bounded(1, 60);
            for (int poll = 0; poll < 40; ++poll) {
                // The oldest go first, so a new job is missed only once the queue has run dry.
                const qint64 out = std::min(capacity, ready + in);
                ready += in - out;
                const Instant at(Seconds(2 * poll));
                Counted counted{.queues = {{"q", {.ready = {ready, Quality::Exact, at}}}},
                                .cameDue = {{"q", std::min(in, ready)}}};
                meter.measure(counted, 2 * poll, at);
                const QueueStats& queue = counted.queues["q"];
                QCOMPARE(queue.jobsOut.isLowerBound(), poll > 0);
                if (poll < 6)
                    continue;
                QVERIFY(queue.jobsIn.value() <= static_cast<double>(in) / 2 &&
                        queue.jobsOut.value() <= static_cast<double>(capacity) / 2);
                if (ready > 5000)
                    QCOMPARE(queue.jobsOut.value(), static_cast<double>(capacity) / 2);
            }
        }
    }
};

QS_SUITE(PacingTest)
#include "tst_Pacing.moc"
