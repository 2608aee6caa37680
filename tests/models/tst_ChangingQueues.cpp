#include "models/figures/format.h"
#include "models/monitor/fleet.h"
#include "models/monitor/recorder.h"
#include "models/notices/incidenttracker.h"
#include "models/presenters/prometheus.h"
#include "tests/support/otherstores.h"
#include "tests/support/suite.h"
#include "tests/support/watch.h"

#include <QEventLoop>
#include <QTest>
#include <malloc.h>

/// What `serve` keeps for one source: its poller, monitor, history file and incidents. Its time moves only by polls.
class ServedSource
{
public:
    static constexpr Seconds interval = 30min;

    explicit ServedSource(const QString& url)
        : m_recorder(qint64(1) << 30, m_folder.filePath("history.sqlite")), m_fleet(config(), {.clock = m_clock}),
          m_monitor(m_fleet.addMonitor(Source::resolve(url, m_fleet.config()), m_fleet.config(), &m_recorder))
    {
        awaitRecordedSample();
    }

    void poll()
    {
        m_clock->advance(interval);
        m_clock->allowPoll(0s);
        awaitRecordedSample();
        const auto troubles = troublesOf(m_monitor.alerts(), {}, m_monitor.history().knownQueues());
        m_tracker.track({"db", "db", troubles, m_monitor.latest().at}, 10s);
    }

    const SourceMonitor& monitor() const { return m_monitor; }
    const IncidentTracker& tracker() const { return m_tracker; }
    const Recorder& recorder() const { return m_recorder; }
    QString metrics() const { return prometheusText(m_fleet); }

private:
    static Config config()
    {
        Config config = configFrom(R"toml(
[[system]]
name = "work"
table = "work"
stores = ["postgres", "sqlite"]
queue = "queue"
ready = "status = 'ready'"
failed = "status = 'failed'"
created_at = "created_at"
due_at = "created_at"
)toml");
        config.interval = interval;
        return config;
    }

    void awaitRecordedSample()
    {
        const Instant before = m_monitor.latest().at;
        QEventLoop events;
        QObject::connect(&m_monitor, &SourceView::updated, &events, [&] {
            // The recorder answers in the order in which it is asked.
            if (m_monitor.latest().at != before)
                m_recorder.readMarks({}, &events, [&](const auto&) { events.quit(); });
        });
        events.exec();
    }

    QTemporaryDir m_folder;
    std::shared_ptr<TestClock> m_clock = std::make_shared<TestClock>();
    Recorder m_recorder;
    Fleet m_fleet;
    SourceMonitor& m_monitor;
    IncidentTracker m_tracker;
};

qint64 heapBytesInUse()
{
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<qint64>(heap.uordblks) + static_cast<qint64>(heap.hblkhd);
}

/// Queues that are named after a request or a tenant come and go without end.
class ChangingQueuesTest : public QObject
{
    Q_OBJECT

private slots:
    void memoryIsLevelOverTwoDays_data()
    {
        QTest::addColumn<QString>("kind");
        QTest::addColumn<int>("finishedJobs");
        QTest::newRow("sqlite") << "sqlite" << 0;
        QTest::newRow("postgres, scanned") << "postgres" << 0;
        QTest::newRow("postgres, counted by index") << "postgres" << 1500;
    }

    void memoryIsLevelOverTwoDays()
    {
        if (heapBytesInUse() == 0)
            QSKIP("a sanitizer has replaced the heap");
        QFETCH(QString, kind);
        QFETCH(int, finishedJobs);
        AnyStore store(kind);
        if (kind == u"sqlite")
            store.runScript({});
        store.query("CREATE TABLE work (queue text, status text, created_at timestamp, filling text)");
        store.query("CREATE INDEX work_by_queue ON work (queue, status, created_at)");
        if (finishedJobs > 0) {
            store.query("ALTER TABLE work SET (fillfactor = 10)");
            store.query(say("INSERT INTO work SELECT 'old', 'done', '2020-01-01', repeat('x', 500) "
                            "FROM generate_series(1, %1)",
                            finishedJobs));
            store.query("ANALYZE work");
        }
        ServedSource served(store.url());

        constexpr int queuesAtOnce = 20;
        constexpr int pollsForEach = 2;
        int names = 0;
        const auto heapAfter = [&](Seconds span) {
            for (int turn = 0; turn < span / (ServedSource::interval * pollsForEach); ++turn) {
                QStringList jobs;
                while (jobs.size() < queuesAtOnce)
                    jobs << say("('tenant-%1', 'ready', '2020-01-01', '')", names++);
                store.query("DELETE FROM work WHERE status = 'ready'");
                store.query("INSERT INTO work VALUES " + jobs.join(", "));
                for (int poll = 0; poll < pollsForEach; ++poll)
                    served.poll();
            }
            return heapBytesInUse();
        };
        // By then, what is kept for a day and the list of closed alerts are full.
        const qint64 settled = heapAfter(30h);
        const int namesBefore = names;
        const qint64 growth = heapAfter(18h) - settled;
        qInfo("%lld bytes more for %d names; %zu queues, %zu alerts, %zu incidents", growth, names - namesBefore,
              served.monitor().queues().size(), served.monitor().alerts().size(), served.tracker().incidents.size());

        QCOMPARE(served.recorder().problem(), QString());
        QVERIFY(!served.tracker().incidents.empty());
        QS_CONTAINS(served.metrics(), say("\"tenant-%1\"", names - 1));
        QVERIFY(!served.metrics().contains(say("\"tenant-%1\"", namesBefore)));
        QCOMPARE_LE(std::ssize(served.monitor().queues()), 3 * queuesAtOnce);
        QCOMPARE_LT(growth, 100 * (names - namesBefore));
    }

    void anIncidentThatStaysOpenForgetsItsEarlySymptoms()
    {
        IncidentTracker tracker;
        const auto namesAfterDay = [&](int day) {
            for (int hour = day * 24; hour < (day + 1) * 24; ++hour) {
                Trouble trouble{.members = {"cause"}, .rule = "cause"};
                for (int queue = 0; queue < 100; ++queue) {
                    trouble.queues << say("public.tenant-%1-%2", hour, queue);
                    trouble.members << "backlog-age/" + trouble.queues.last();
                }
                tracker.track({"db", "db", {trouble}, Instant(1h * (hour + 1))}, 10s);
            }
            return tracker.incidents.at(0).trouble.members.size() + tracker.incidents.at(0).trouble.queues.size();
        };
        const qsizetype afterFirstDay = namesAfterDay(0);
        QCOMPARE(namesAfterDay(1), afterFirstDay);
        QCOMPARE(tracker.incidents.size(), 1);
        QVERIFY(tracker.incidents[0].trouble.members.contains("cause"));
        QVERIFY(tracker.incidents[0].trouble.queues.contains("public.tenant-47-0"));
    }
};

QS_SUITE(ChangingQueuesTest)
#include "tst_ChangingQueues.moc"
