#include "models/notices/incidenttracker.h"
#include "models/rules/trend.h"
#include "models/stores/ratemeter.h"
#include "tests/support/suite.h"

#include <QRandomGenerator>

#include <memory>

/// Seeded property tests.
class AlgorithmsTest : public QObject
{
    Q_OBJECT

private slots:
    void aSeriesKeepsEveryPeakAndGap()
    {
        for (int seed = 0; seed < 30; ++seed) {
            QRandomGenerator random(seed);
            const Instant start(1e9s);
            Instant now = start;
            Series series;
            float peak = 0;
            int gaps = 0;
            for (int i = 0; i < 3000; ++i) {
                now += Seconds(0.5 + random.bounded(6.0));
                const auto value = static_cast<float>(random.bounded(1'000'000));
                peak = std::max(peak, value);
                series.add(now, value, Quality::Exact);
                if (random.bounded(300) == 0) {
                    series.addGap();
                    ++gaps;
                }
                series.forgetBefore(now);
            }
            const int buckets = 1 + random.bounded(400);
            const auto points = series.over({start, now + 1s}, buckets);
            float highest = 0;
            for (const Point& point : points)
                highest = point.isGap() ? highest : std::max(highest, point.high);
            QCOMPARE(highest, peak);
            QCOMPARE(std::count_if(points.begin(), points.end(), [](auto& point) { return point.isGap(); }), gaps);
            QVERIFY(std::ssize(points) <= buckets + 2 + 2 * gaps);
            QVERIFY(std::is_sorted(points.begin(), points.end(), [](auto& a, auto& b) { return a.at < b.at; }));
        }
    }

    void aSeriesIsBounded()
    {
        Series series;
        Instant now(1e9s);
        for (int i = 0; i < 100'000; ++i) {
            series.add(now += 2s, i, Quality::Exact);
            series.forgetBefore(now);
        }
        QVERIFY(series.over({Instant(1e9s), now}, 10'000'000).size() <= 24 * 60 + 15 * 30);
    }

    void anIncidentIsAnnouncedOnceHoweverItsAlertsComeAndGo()
    {
        for (int seed = 0; seed < 100; ++seed) {
            QRandomGenerator random(seed);
            // The cause shows within the wait, and may end long before its symptoms.
            const int causeFrom = random.bounded(9);
            const int causeTo = random.bounded(15, 60);
            const int symptomsTo = random.bounded(15, 90);
            IncidentTracker tracker;
            QStringList sent;
            for (int second = 0; second < 120; ++second) {
                std::vector<Trouble> troubles;
                if (second >= causeFrom && second < causeTo)
                    troubles = {{second < symptomsTo ? QStringList{"cause", "a", "b"} : QStringList{"cause"}, "cause"}};
                else if (second < symptomsTo)
                    troubles = {{{"a"}, "a"}, {{"b"}, "b"}};
                tracker.track({"db", "db", troubles, Instant(Seconds(1000 + second))}, 10s);
                for (TrackedIncident& incident : tracker.incidents) {
                    if (const NoticeStage what = incident.nextFor("channel", false); what != NoticeStage::Nothing) {
                        incident.sent["channel"] = what;
                        sent << (what == NoticeStage::Resolved ? say("resolved at %1", second) : incident.trouble.rule);
                    }
                }
                if (random.bounded(10) == 0)
                    tracker = IncidentTracker::fromJson(tracker.toJson());
            }
            QCOMPARE(sent, QStringList({"cause", say("resolved at %1", std::max(causeTo, symptomsTo) + 10)}));
        }
    }

    void aResetCounterGivesNoNegativeOrHugeRate()
    {
        QRandomGenerator random(1);
        RateMeter meter;
        qint64 counter = 1'000'000;
        for (int second = 0; second < 5000; ++second) {
            counter = random.bounded(50) == 0 ? 0 : counter + random.bounded(100);
            const double rate = meter.add(counter, Instant(Seconds(second))).ifKnown().value_or(0);
            QVERIFY(rate >= 0 && rate < 100);
        }
    }

    void aTrendTellsGrowthFromABurst()
    {
        for (int seed = 0; seed < 30; ++seed) {
            QRandomGenerator random(seed);
            const double slope = 5 + random.bounded(500.0);
            const int burstAt = 1 + random.bounded(30);
            Series growing;
            Series bursting;
            for (int second = 0; second <= 30; ++second) {
                growing.add(Instant(Seconds(second)), slope * (second + random.bounded(1.0)), Quality::Exact);
                bursting.add(Instant(Seconds(second)), second < burstAt ? 0 : 5000 - second, Quality::Exact);
            }
            const Trend trend = trendOf(growing, {Instant(30s)}, 30s).value();
            QVERIFY(trend.risesSteadily && std::abs(trend.perSecond / slope - 1) < 0.05);
            QVERIFY(!trendOf(bursting, {Instant(30s)}, 30s).value().risesSteadily);

            // It is still above where it began, and draining.
            Series draining;
            for (int second = 0; second <= 30; ++second)
                draining.add(Instant(Seconds(second)), slope * std::min<double>(second, 27 - second / 2.0),
                             Quality::Exact);
            const Trend turned = trendOf(draining, {Instant(30s)}, 30s).value();
            QVERIFY(turned.perSecond > 0 && turned.hasTurnedDown && !trend.hasTurnedDown);
        }
    }

    void anAlertHoldsLingersAndSurvivesBlindness()
    {
        const Rule rule{.id = "r", .defaults = {.limits = {.hold = 4s}}, .linger = 6s};
        const Outcome outcomes[]{{{{.subject = {"q"}}}}, {}, {.allUnknown = true}};
        for (int seed = 0; seed < 30; ++seed) {
            QRandomGenerator random(seed);
            AlertBook book({{"r", rule.defaults}}, {});
            int kind = 0;
            int run = 0;
            bool wasOpen = false;
            for (int second = 0; second < 500; ++second) {
                const int next = random.bounded(5) == 0 ? random.bounded(3) : kind;
                run = next == kind && second > 0 ? run + 1 : 0;
                kind = next;
                book.apply(rule, outcomes[kind], Instant(Seconds(second)));
                const bool open = !book.alerts().empty() && book.alerts().back().isOpen();
                QCOMPARE(open, wasOpen ? !(kind == 1 && run >= 6) : kind == 0 && run >= 4);
                wasOpen = open;
            }
        }
    }

    void aLevelHoldsUntilWellBelowItsThreshold()
    {
        const History history;
        const RuleSettings settings{LimitUnit::Number, {.warning = 100, .critical = 1000}};
        const Subject subject{"q"};
        QVERIFY(!(RuleInput{history, settings}.level(subject, 90)));
        const RuleInput open{history, settings, {}, {{subject, Severity::Critical}}};
        QCOMPARE(open.level(subject, 900), Severity::Critical);
        QCOMPARE(open.level(subject, 90), Severity::Warning);
        QVERIFY(!open.level(subject, 70));
    }

    void anyTextSurvivesQuoting()
    {
        Database db;
        QRandomGenerator random(7);
        const QStringList pieces{"'", "\"", "\\", ",", "{", "}", " ", "NULL", "$1", "%1", ";", "\n", "é", "🚀", "--"};
        for (int round = 0; round < 200; ++round) {
            QString text;
            for (int n = 1 + random.bounded(6); n > 0; --n)
                text += pieces[random.bounded(pieces.size())];
            const DbRow row = db.run(
                say("SELECT %1 AS literal, ($1::text[])[2] AS item, (parse_ident($2))[1] AS name", quoteLiteral(text)),
                {arrayParameter({"x", text}), quoteIdentifier(text)})[0];
            QCOMPARE(QStringList({row.text("literal"), row.text("item"), row.text("name")}), QStringList(3, text));
        }
    }
};

QS_SUITE(AlgorithmsTest)
#include "tst_Algorithms.moc"
