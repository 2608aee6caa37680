#include "models/alerts/causes.h"
#include "models/monitor/fleet.h"
#include "models/monitor/recorder.h"
#include "models/monitor/redaction.h"
#include "models/monitor/sourcemonitor.h"
#include "models/remote/protocol.h"
#include "tests/support/suite.h"
#include "tests/support/watch.h"
#include "views/charts/chartstack.h"
#include "views/elidedlabel.h"
#include "views/incident/incidentlist.h"
#include "views/incident/plotsview.h"
#include "views/pages/alertspage.h"
#include "views/report/exports.h"

#include <QLabel>
#include <QRandomGenerator>
#include <QTemporaryDir>

#include <numeric>

/// An incident's page and charts, on samples that are built by hand.
class IncidentPageTest : public QObject
{
    Q_OBJECT

    static QueueId id() { return {"own", "public.jobs", "<b>mail</b>"}; }

    /// It moves only when told to, so that a slow machine sees the same polls.
    struct SteppedClock : Clock {
        Instant now() const override { return start + passed; }
        Seconds steady() const override { return passed; }
        void advance(Seconds span) { passed += span; }

        Instant start = std::chrono::floor<std::chrono::seconds>(clockNow());
        Seconds passed{};
    };

    /// Eight slots keep up with ten jobs a second, until they wait for a lock.
    struct Shop {
        explicit Shop(Recorder* recorder = nullptr, bool isPublic = false)
            : monitor({.name = "db", .connection = ConnectionSpec::parse("jobs")}, configFrom(),
                      {.isPublic = isPublic, .polls = false, .fixedAge = 5s, .clock = clock}, recorder),
              m_isPublic(isPublic)
        {
        }

        void run(Seconds length, bool isLocked)
        {
            for (const Instant end = clock->now() + length - 1s; clock->now() < end;) {
                clock->advance(2s);
                ready = isLocked ? ready + 18 : std::max<qint64>(ready - 200, 0);
                const Sample sample = sampleAt(clock->now(), isLocked);
                monitor.accept(m_isPublic ? publicPartOf(sample) : sample);
            }
        }

        AlertGroup incident() const { return groupIntoIncidents(monitor.allAlerts()).at(0); }

        std::shared_ptr<SteppedClock> clock = std::make_shared<SteppedClock>();
        SourceMonitor monitor;
        qint64 ready = 0;

    private:
        Sample sampleAt(Instant at, bool isLocked) const
        {
            const Count none(0, Quality::Exact, at);
            QueueStats queue{.id = id(),
                             .ready = {ready, Quality::Exact, at},
                             .scheduled = none,
                             .running = {isLocked ? 8 : 2, Quality::Exact, at},
                             .failed = none,
                             .oldestReady = {Seconds(static_cast<double>(ready) / 10), Quality::Exact, at},
                             .jobsIn = {10, Quality::Estimate, at},
                             .jobsOut = {isLocked ? 1.0 : 10.0, Quality::Estimate, at},
                             .stuck = none,
                             .expiring = none};
            queue.retrying = none;
            queue.attempts = {Attempts(), Quality::Exact, at};
            const JobSample waiting{
                .rows = 100,
                .shares =
                    {{.by = CommonValue::Field, .field = "tenant", .share = 0.9, .usual = 0.1, .deskValue = "acme"}},
                .kinds = {{"Invoice", 0.75}, {"<i>Mail", 0.25}}};
            queue.mix = {JobMix{ready > 0 ? waiting : JobSample()}, Quality::Estimate, at};
            const SessionWork work{.client = "worker",
                                   .statement = "UPDATE daily_totals SET total = ?",
                                   .wait = isLocked ? "Lock:tuple" : "",
                                   .sessions = isLocked ? 6 : 0.5};
            Sample sample{
                .at = at, .discovered = true, .tables = {{.system = "own", .name = id().table}}, .queues = {queue}};
            sample.activity = {SessionActivity{4, {work}, {{"worker", 8, true}}}, Quality::Estimate, at};
            return sample;
        }

        bool m_isPublic;
    };

    static QString htmlOf(SourceView& monitor, const QString& alertId)
    {
        std::optional<QString> html;
        QObject context;
        withIncidentHtml(monitor, alertId, &context, [&](const QString& found) { html = found; });
        return QTest::qWaitFor([&] { return html.has_value(); }, 30'000) ? html.value_or("") : "no answer";
    }

    static QStringList describedPlots(const AlertsPage& page)
    {
        return page.findChild<QWidget*>("incidentCharts")->accessibleDescription().split(". ");
    }

private slots:
    void aBreakdownStaysSmallAndKeepsItsTotal()
    {
        for (int seed = 0; seed < 20; ++seed) {
            QRandomGenerator random(seed);
            Breakdown breakdown{.step = 1s};
            const auto measure = [&](TimeRange) {
                const double first = random.bounded(1, 100);
                return Breakdown::Parts{{"a" + QString::number(random.bounded(9)), first},
                                        {"b" + QString::number(random.bounded(9)), 100 - first}};
            };
            for (Instant now; now < Instant(20min); now += Seconds(random.bounded(9.0))) {
                breakdown.extend(now, measure);
                QVERIFY(breakdown.columns.size() <= Breakdown::mostColumns &&
                        breakdown.names.size() <= Breakdown::mostNames);
                QVERIFY(now - breakdown.endOf(breakdown.columns.size() - 1) < breakdown.step);
            }
            for (const QList<double>& column : breakdown.columns)
                QVERIFY2(std::abs(std::accumulate(column.begin(), column.end(), 0.0) - 100) < 0.2,
                         qPrintable(QString::number(seed)));
        }
    }

    void thePicturesOutlastARestartAndReachAnAttachedWindow()
    {
        const QTemporaryDir folder;
        Recorder recorder(1 << 30, folder.filePath("history"));
        QStringList before;
        {
            Shop shop(&recorder);
            shop.run(1min, false);
            shop.run(3min, true);
            shop.run(2min, false);
            QVERIFY(shop.incident().wasSeenToEnd());
            AlertsPage page;
            page.display({&shop.monitor});
            QTRY_VERIFY(!page.isLoading());
            before = describedPlots(page);

            const Alert& root = shop.incident().root();
            const auto sent = decodeMessage<PastState>(encodeMessage(PastState{{root}})).closedAlerts.at(0);
            QCOMPARE(sent.pictures.workerTime.columns, root.pictures.workerTime.columns);
            QCOMPARE(sent.pictures.backlog.names, root.pictures.backlog.names);
        }
        QS_CONTAINS(before.at(0), "Depth of <b>mail</b>: ready peak 1,620");
        QCOMPARE(before.at(2), "Backlog by kind: Invoice 75%, <i>Mail 25%");
        QS_CONTAINS(before.at(1), "Workers' time, in slots: waiting for a lock in UPDATE daily_totals SET total = ? 7");

        Shop later(&recorder);
        later.clock->advance(1h);
        QTRY_VERIFY(later.monitor.hasReadPast());
        AlertsPage page;
        page.display({&later.monitor});
        QTRY_VERIFY(!page.isLoading());
        QCOMPARE(describedPlots(page), before);

        const QString html = htmlOf(later.monitor, later.incident().alerts.back()->id());
        for (const char* part :
             {"Resolved", "&lt;b&gt;mail", "&lt;i&gt;Mail", "class='band", "<span>before</span>", "1,620"})
            QVERIFY2(html.contains(part), part);
        QVERIFY(!html.contains("<b>mail") && !html.contains("<i>Mail") && !html.contains("acme") &&
                !html.contains("style="));
        QCOMPARE(htmlOf(later.monitor, "no such alert"), "");
    }

    void onlyTheDeskSeesAPayloadAndThePublicSeesNoStatement()
    {
        for (const bool isPublic : {false, true}) {
            Shop shop(nullptr, isPublic);
            shop.run(1min, false);
            shop.run(1min, true);
            const QString html = htmlOf(shop.monitor, shop.incident().root().id());
            QS_CONTAINS(html, "class='band");
            QCOMPARE(html.contains("daily_totals"), !isPublic);
            QVERIFY(!html.contains("acme"));

            AlertsPage page;
            page.display({&shop.monitor});
            QCOMPARE(std::ranges::any_of(page.findChildren<QLabel*>(),
                                         [](QLabel* each) { return each->text().contains("acme"); }),
                     !isPublic);
        }
    }

    void aMarkerIsNamedOnlyIfItCameFirst()
    {
        for (const bool comesFirst : {true, false}) {
            Shop shop;
            shop.run(1min, false);
            if (!comesFirst)
                shop.run(4s, true);
            QVERIFY(shop.monitor.alerts().empty());
            shop.monitor.mark({shop.clock->now() - (comesFirst ? 10s : 0s), {}, "deploy"});
            shop.run(1min, true);
            const QString html = htmlOf(shop.monitor, shop.incident().root().id());
            QCOMPARE(html.count("after the marker"), comesFirst ? 1 : 0);
            QS_CONTAINS(html, "<b class='letter'>A</b> deploy");
        }
    }

    void aPauseDoesNotFollowFromALock()
    {
        const Alert lock{.rule = "lock-blocked", .finding = {.subject = {id().table, id().table}}};
        Alert stall{.rule = "consumer-stalled", .finding = {.subject = Subject::of(id())}};
        QVERIFY(explains(lock, stall));
        stall.finding.severity = Severity::Info;
        QVERIFY(!explains(lock, stall));
    }

    void theChoiceStaysAndSilenceShows()
    {
        Shop shop;
        shop.run(1min, false);
        shop.run(1min, true);
        const QString first = shop.incident().root().id();
        shop.run(2min, false);
        shop.run(1min, true);
        AlertsPage page;
        page.display({&shop.monitor});
        auto* list = page.findChild<IncidentList*>();
        const auto state = [&] { return page.findChild<QLabel*>("incidentState")->text(); };
        QCOMPARE(list->count(), 2);
        QCOMPARE(state(), "Warning");

        page.showIncident(first);
        shop.run(4s, true);
        page.display({&shop.monitor});
        QCOMPARE(list->currentRow(), 1);
        QCOMPARE(state(), "Resolved");

        QTest::keyClick(list, Qt::Key_Up);
        QCOMPARE(state(), "Warning");
        shop.clock->advance(1min);
        page.display({&shop.monitor});
        QCOMPARE(state(), "Unconfirmed");
        QS_CONTAINS(page.findChild<QLabel*>("incidentStaleness")->text(), "Nothing has been seen");
    }

    void aLineRisesOnlyWhenItWasRead()
    {
        Shop shop;
        shop.run(1min, false);
        const double lastCalm = epochSeconds(shop.monitor.latest().at);
        shop.run(30s, true);
        ChartStack charts;
        charts.resize(1000, 500);
        charts.display({&shop.monitor, id()});
        const std::vector<QPointF> line = charts.plotted("ready");
        const auto risen = std::ranges::find_if(line, [](QPointF point) { return point.y() > 0; });
        QVERIFY(risen->x() >= lastCalm + 2);
        QVERIFY(std::prev(risen)->x() == risen->x());
    }

    void aChartIsTallEnoughOrFolded()
    {
        Shop shop;
        shop.run(1min, true);
        ChartStack charts;
        charts.show();
        for (const int height : {900, 500, 400, 300}) {
            charts.resize(1000, height);
            QCoreApplication::processEvents();
            charts.display({&shop.monitor, id()});
            QVERIFY2(charts.leastLaneHeight() >= 70, qPrintable(say("%1 of %2", charts.leastLaneHeight(), height)));
            QVERIFY(!charts.folded().contains("Depth"));
        }
        QVERIFY(charts.folded().contains("Jobs per second"));
        QTest::keyClick(&charts, Qt::Key_4);
        QVERIFY(!charts.folded().contains("Jobs per second") && charts.leastLaneHeight() >= 70);
    }
};

QS_SUITE(IncidentPageTest)
#include "tst_IncidentPage.moc"
