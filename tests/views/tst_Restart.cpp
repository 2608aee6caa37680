#include "models/monitor/fleet.h"
#include "models/monitor/sourcemonitor.h"
#include "tests/support/suite.h"
#include "views/charts/chartstack.h"
#include "views/theme.h"

#include <QImage>
#include <QTemporaryDir>

/// The charts of a window that starts on saved history.
class RestartTest : public QObject
{
    Q_OBJECT

    static QueueId id() { return {"own", "public.jobs", "emails"}; }

    static Sample sampleAt(Instant at, Instant readAt, qint64 ready)
    {
        return {.at = at,
                .discovered = true,
                .tables = {{.name = id().table}},
                .queues = {{.id = id(), .ready = {ready, Quality::Exact, readAt}}}};
    }

    /// Whether the ready line's colour shows between two shares of the width, below the heading.
    static bool showsReady(const QImage& picture, double from, double to)
    {
        const QColor wanted = Theme::current().accent;
        for (int x = qRound(picture.width() * from); x < picture.width() * to; ++x) {
            for (int y = picture.height() / 20; y < picture.height() / 4; ++y) {
                const QColor found = picture.pixelColor(x, y);
                if (std::abs(found.red() - wanted.red()) + std::abs(found.blue() - wanted.blue()) < 60)
                    return true;
            }
        }
        return false;
    }

private slots:
    void aFigureThatWasReadOnceIsDrawn()
    {
        const Instant started = clockNow();
        const TimeRange range{started - 20s, started + 20s};
        const QTemporaryDir folder;
        Archive archive(folder.filePath("history"), 1 << 30);
        History earlier;
        for (Instant at = range.from; at < started - 10s; at += 2s)
            archive.record("db", earlier.add(sampleAt(at, at, 900)));

        // The first poll's readings are older than the poll, and a costly one is not repeated.
        Fleet fleet(configFrom(), {.polls = false});
        fleet.keepHistory();
        SourceMonitor& monitor =
            fleet.addMonitor({.name = "db", .connection = ConnectionSpec::parse("jobs")}, fleet.config());
        for (Instant at = started; at <= range.to; at += 2s)
            monitor.accept(sampleAt(at, started - 2s, 700));
        const ChartData charts{{&monitor, id()},
                               std::make_shared<const StoredHistory>(archive.recall("db", id(), range))};

        const std::vector<Point> points = charts.over(Metric::Ready, range, 400);
        QCOMPARE(points.back().high, 700);
        QVERIFY(points.at(points.size() - 2).isGap());
        QCOMPARE(charts.at(Metric::Ready, started - 1s).high, 700);

        const QImage picture = ChartStack::picture(charts, range, {1000, 800}).toImage();
        QVERIFY(showsReady(picture, 0.1, 0.2));
        QVERIFY(!showsReady(picture, 0.3, 0.4));
        QVERIFY(showsReady(picture, 0.7, 0.9));
    }
};

QS_SUITE(RestartTest)
#include "tst_Restart.moc"
