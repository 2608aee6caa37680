#include "models/monitor/redaction.h"
#include "models/remote/protocol.h"
#include "tests/support/scriptedwatch.h"
#include "tests/support/suite.h"

/// What follows from a row in the table of figures, and from the same samples in any kind of watch.
class FiguresTest : public QObject
{
    Q_OBJECT

    /// A job has waited for a lock for that long.
    static Sample sampleWithLockWait(const ScriptedWatch& script, Instant at, Seconds waited)
    {
        Sample sample = script.sampleOf({});
        sample.at = at;
        sample.tables.front().sessionPids = {2};
        std::vector<Session> sessions{{.id = {1}, .state = "active", .inThisDatabase = true}};
        sessions.push_back({.id = {2}, .state = "active", .inThisDatabase = true, .queryAge = waited});
        if (waited > 0s) {
            sessions.back().waitEvent = "Lock: transactionid";
            sessions.back().blockedBy = {1};
        }
        sample.serverHealth.emplace().sessions = {sessions, Quality::Exact, at};
        return sample;
    }

private slots:
    void eachFigureReachesHistoryJsonMetricsAndTheProtocol()
    {
        ScriptedWatch watch;
        Sample sample = watch.sampleOf({});
        const auto valueOf = [](const auto& row) { return 100 + static_cast<int>(row.number); };
        for (const auto& row : queueFigures) {
            row.withMember([&]<typename T>(Reading<T> QueueStats::*member) {
                sample.queues.front().*member = {T(valueOf(row)), Quality::Exact, sample.at};
            });
        }
        watch.accept(sample);
        const Sample sent = decodeMessage<LiveState>(encodeMessage(LiveState{.sample = publicPartOf(sample)})).sample;
        for (const auto& row : queueFigures) {
            row.withMember([&](auto member) {
                QCOMPARE(qRound(watch.history().series(row.number, ScriptedWatch::id()).last().high), valueOf(row));
                QCOMPARE(watch.json()["queues"][0][row.id].toInt(), valueOf(row));
                QCOMPARE((sent.queues.front().*member).isKnown(), row.isPublic);
                if (row.metric)
                    QCOMPARE(watch.metric(row.metric, row.isState ? row.id : "emails").toInt(), valueOf(row));
            });
        }
        for (const char* metric : {"queue_blocked_jobs", "queue_retrying_jobs", "queue_unaccounted_jobs"})
            QVERIFY(!watch.metric(metric, "emails").isEmpty());
    }

    void noTwoFiguresShareANumber()
    {
        const std::vector<Metric> all = allMetrics();
        QVERIFY(std::ranges::adjacent_find(all) == all.end());
    }

    void queuesThatComeAndGoLeaveNothingInMemory()
    {
        const ScriptedWatch script;
        History history(5min);
        const auto nameAt = [](int minute) { return QueueId{"own", "public.jobs", say("tenant-%1", minute)}; };
        constexpr int minutes = 2 * 24 * 60;
        for (int minute = 0; minute < minutes; ++minute) {
            const Instant at = script.now() + 1min * minute;
            Sample sample{.at = at, .discovered = true};
            for (const QueueId& id : {ScriptedWatch::id(), nameAt(minute)})
                sample.queues.push_back({.id = id, .ready = {1, Quality::Exact, at}});
            history.add(sample);
        }
        int kept = 0;
        for (int minute = 0; minute < minutes; ++minute)
            kept += history.series(Metric::Ready, nameAt(minute)).isEmpty() ? 0 : 1;
        QVERIFY2(kept > 5 && kept < 15, qPrintable(QString::number(kept)));
        QVERIFY(history.latest().at - history.series(Metric::Ready, ScriptedWatch::id()).first().at > 23h);
    }

    void checkAndTheWindowJudgeAlike()
    {
        const ScriptedWatch script;
        const Config config = configFrom();
        const Source source = Source::resolve("jobs", config);
        SourceMonitor check(source, config, {.isAwaited = true, .polls = false});
        SourceMonitor window(source, config, {.polls = false});
        Instant at = script.now();
        const auto alertsAfter = [&](Seconds waited) {
            for (SourceMonitor* monitor : {&check, &window})
                monitor->accept(sampleWithLockWait(script, at, waited));
            at += 2s;
            QStringList alerts{check.verdict().headline == window.verdict().headline ? "" : "they differ"};
            for (const Alert& alert : window.alerts())
                alerts << alert.rule + (alert.isProvisional ? "?" : "");
            return alerts.join("");
        };
        // A short wait is all that a young watch can have seen. It leaves no trace, and later it is not enough.
        QCOMPARE(alertsAfter(1.5s), "lock-blocked?");
        for (int poll = 0; poll < 20; ++poll)
            QCOMPARE(alertsAfter(0s), "");
        for (int poll = 0; poll < 5; ++poll)
            QCOMPARE(alertsAfter(1.5s), "");
        for (int poll = 0; poll < 3; ++poll)
            alertsAfter(1min);
        QCOMPARE(alertsAfter(1min), "lock-blocked");
    }
};

QS_SUITE(FiguresTest)
#include "tst_Figures.moc"
