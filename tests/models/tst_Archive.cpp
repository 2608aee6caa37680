#include "models/history/archive.h"
#include "models/monitor/fleet.h"
#include "models/monitor/recorder.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QFile>
#include <QFileInfo>
#include <QTemporaryDir>

#include <map>
#include <random>

class ArchiveTest : public QObject
{
    Q_OBJECT

    const QueueId m_queue{"s", "t", "q"};
    const Instant m_start{Seconds(1'800'000'000)};

    Additions pollAt(Instant at, float value, int queues = 1) const
    {
        Additions added{at};
        for (int i = 0; i < queues; ++i)
            added.points.push_back({{Metric::Ready, i == 0 ? m_queue : QueueId{"s", "t", say("q%1", i)}},
                                    {at, value, value, Quality::Exact}});
        return added;
    }

    std::vector<Point> recalled(Archive& archive, TimeRange range) const
    {
        auto points = archive.recall("db", m_queue, range).series[Metric::Ready].over(range, 100'000'000);
        std::erase_if(points, [&](const Point& point) { return point.at < range.from || point.at > range.to; });
        return points;
    }

    std::unique_ptr<QTemporaryDir> m_home;

private slots:
    void init()
    {
        m_home = std::make_unique<QTemporaryDir>();
        qputenv("XDG_DATA_HOME", m_home->path().toUtf8());
    }

    void keepsEveryPointForADayAndEveryPeakForThirty()
    {
        const QTemporaryDir files;
        Archive archive(files.filePath("h"), 1 << 30);
        std::mt19937 random(6);
        std::map<Instant, float> values;
        const Instant end = m_start + 32 * 24h;
        // Bursts of close polls, hours apart.
        for (Instant at = m_start; at < end; at += random() % 40 == 0 ? Seconds(random() % 30'000 + 1) : 7s)
            archive.record("db", pollAt(at, values[at] = static_cast<float>(random() % 100'000)));
        const Instant last = values.rbegin()->first;

        const auto lastDay = recalled(archive, {last - 24h, last});
        QCOMPARE(std::ssize(lastDay), std::distance(values.lower_bound(last - 24h), values.end()));
        for (const Point& point : lastDay)
            QCOMPARE(point.high, values.at(point.at));

        const Series month = archive.recall("db", m_queue, {m_start, last}).series[Metric::Ready];
        for (auto each = values.lower_bound(last - 30 * 24h); each != values.end(); ++each)
            QVERIFY(month.at(each->first).low <= each->second && each->second <= month.at(each->first).high);
        QVERIFY(recalled(archive, {m_start, last - 31 * 24h}).empty());
    }

    void showsTheTimeBetweenTwoWatchesAsAGap()
    {
        const QTemporaryDir files;
        Archive(files.filePath("h"), 1 << 30).record("db", pollAt(m_start, 5));
        Archive later(files.filePath("h"), 1 << 30);
        later.record("db", pollAt(m_start + 2h, 6));
        const Series series = later.recall("db", m_queue, {m_start, m_start + 3h}).series[Metric::Ready];
        QCOMPARE(series.at(m_start).high, 5);
        QVERIFY(series.at(m_start + 1h).isGap());
        QCOMPARE(series.at(m_start + 2h).high, 6);
        QVERIFY(series.at(m_start + 3h).isGap());
    }

    void staysWithinItsSize()
    {
        const QTemporaryDir files;
        constexpr qint64 limit = 200'000;
        std::mt19937 random(6);
        {
            Archive archive(files.filePath("h"), limit);
            for (Instant at = m_start; at <= m_start + 24h; at += 1min)
                archive.record("db", pollAt(at, static_cast<float>(random()), 40));
            QVERIFY(!recalled(archive, {m_start + 23h, m_start + 24h}).empty());
        }
        QVERIFY(QFileInfo(files.filePath("h")).size() < limit * 2);
    }

    void writesAnAlertsEndOnceTheFileCanBeWrittenAgain()
    {
        QVERIFY(QDir().mkdir(Recorder::path()));
        Recorder recorder(1 << 30);
        Alert alert;
        alert.rule = "backlog-age";
        alert.since = m_start;
        alert.closedAt = m_start + 5s;
        recorder.record("db", {}, pollAt(m_start + 5s, 1), {alert});
        QTRY_VERIFY_WITH_TIMEOUT(recorder.problem().contains("History is not being kept"), 30'000);

        QVERIFY(QDir().rmdir(Recorder::path()));
        recorder.record("db", {}, pollAt(m_start + 7s, 1), {});
        std::optional<Past> past;
        recorder.readPast("db", this, [&](Past found) { past = std::move(found); });
        QTRY_VERIFY_WITH_TIMEOUT(past.has_value(), 30'000);
        const std::vector<Alert> alerts = past.value_or(Past()).alerts;
        QCOMPARE(alerts.size(), 1);
        QVERIFY(alerts[0].closedAt == alert.closedAt && !alerts[0].unconfirmed);
        QCOMPARE(recorder.problem(), "");
    }

    void leavesARemovedSourceToAnotherWatcher()
    {
        Database db;
        db.runFile("pg_boss_layout");

        const Source source = Source::resolve(db.url(), {});
        const auto watchOn = [&](Fleet& fleet) -> const SourceView& {
            fleet.keepHistory();
            fleet.sendNotices(false);
            return fleet.add(source);
        };
        const Config config = configFrom("interval = '200ms'");
        Fleet window(config);
        const SourceView& first = watchOn(window);
        QTRY_VERIFY_WITH_TIMEOUT(first.isLive() && first.latest().at > first.history().startedAt() + 2s, 30'000);
        Fleet server(config);
        watchOn(server);
        window.remove(&first);

        addBossJobs(db, "emails", 40, 6min);
        QTRY_VERIFY_WITH_TIMEOUT(server.notifier()->stateOf(source).unacknowledged > 0, 60'000);
        const auto recordedPeak = [&] {
            const TimeRange range{clockNow() - 1min, clockNow()};
            Archive archive(Recorder::path(), 1 << 30);
            StoredHistory found = archive.recall(source.key(), {"pg-boss", "pgboss.job", "emails"}, range);
            float peak = 0;
            for (const Point& point : found.series[Metric::Ready].over(range, 1000))
                peak = std::fmax(peak, point.high);
            return peak;
        };
        QTRY_COMPARE_WITH_TIMEOUT(recordedPeak(), 40.0F, 30'000);
    }

    void reportsADamagedOrNewerFileAndWatchesOn()
    {
        Database db;
        db.runFile("fedify_layout");
        const auto watchUntil = [&](const QString& problem) {
            Fleet fleet(configFrom("interval = '200ms'"));
            fleet.keepHistory();
            const SourceView& monitor = fleet.add(Source::resolve(db.url(), {}));
            QTRY_VERIFY_WITH_TIMEOUT(fleet.problems().join(' ').contains(problem), 30'000);
            const Instant noticed = clockNow();
            QTRY_VERIFY_WITH_TIMEOUT(monitor.isLive() && monitor.latest().at > noticed + 1s, 30'000);
        };
        writeFile(Recorder::path(), QByteArray(9000, 'x'));
        watchUntil("was damaged");
        QCOMPARE(QFileInfo(Recorder::path() + ".damaged").size(), 9000);
        QCOMPARE(Archive(Recorder::path(), 1 << 30).queues(Source::resolve(db.url(), {}).key()).size(), 1);

        QFile file(Recorder::path());
        QVERIFY(file.open(QIODevice::ReadWrite) && file.seek(63) && file.putChar(2) && file.flush());
        watchUntil("it has format 2, and this Queuescope reads format 1");
        QVERIFY(file.seek(63) && file.read(1) == "\2");
    }
};

QS_SUITE(ArchiveTest)
#include "tst_Archive.moc"
