#include "tests/support/suite.h"
#include "views/charts/chartstack.h"
#include "views/theme.h"
#include "views/wall/wallscreen.h"

#include <QAbstractButton>
#include <QAction>
#include <QApplication>
#include <QImage>
#include <QSet>
#include <QTemporaryDir>

class WallTest : public QObject
{
    Q_OBJECT

    static QString everythingSaid(const WallScreen& wall)
    {
        QString text = wall.board().verdict.headline + wall.board().verdict.detail;
        for (const WallBoard::Tile& tile : wall.board().tiles)
            text += tile.title + tile.subtitle;
        return text;
    }

private slots:
    void keepsTheWorstInViewAndRotatesTheRest_data()
    {
        QTest::addColumn<int>("queues");
        QTest::addColumn<QSize>("size");
        QTest::newRow("12 at 1080p") << 12 << QSize(1920, 1080);
        QTest::newRow("500 at 4K") << 500 << QSize(3840, 2160);
        QTest::newRow("500 in portrait") << 500 << QSize(1080, 1920);
    }

    void keepsTheWorstInViewAndRotatesTheRest()
    {
        QFETCH(int, queues);
        QFETCH(QSize, size);
        Database db;
        db.runFile("pg_boss_layout");
        db.run(say("INSERT INTO pgboss.queue SELECT 'q' || n FROM generate_series(4, %1) n", queues));
        addBossJobs(db, "q9", 40, 1h);
        Fleet fleet(configFrom("interval = '300ms'"), {.isAwaited = true, .isPublic = true, .fixedAge = 5s});
        fleet.add(Source::resolve(db.url(), {}));
        WallScreen wall(fleet);
        wall.setFixedSize(size);
        wall.show();
        QTRY_VERIFY_WITH_TIMEOUT(wall.board().verdict.headline.contains("No job has been taken from q9"), 30'000);

        QSet<QString> seen;
        for (int page = 0; page < (queues == 12 ? 1 : 60); ++page, wall.turnPage()) {
            QCOMPARE(wall.visibleTiles().front()->title, "q9");
            for (const WallBoard::Tile* tile : wall.visibleTiles())
                seen << tile->title;
        }
        QCOMPARE(seen.size(), queues);
        QCOMPARE(wall.visibleTiles().front()->depth, "40");
        QCOMPARE(wall.findChild<ChartStack*>()->plotted("ready").back().y(), 40.0);
        QVERIFY(wall.findChildren<QAbstractButton*>().isEmpty() && wall.findChildren<QAction*>().isEmpty());
    }

    void showsNoPrivateTextAndGoesGreyWithoutData()
    {
        const auto server = startServer();
        Database db(*server);
        db.runFile("pg_boss_layout");
        db.run("INSERT INTO pgboss.job (name, state, started_on, completed_on, output) SELECT 'emails', 'failed', "
               "now(), now(), "
               "'{\"message\": \"card 4111\"}' FROM generate_series(1, 500)");
        Fleet fleet(configFrom("interval = '300ms'"), {.isAwaited = true, .isPublic = true, .fixedAge = 5s});
        fleet.add(Source::resolve(db.url(), {}));
        WallScreen wall(fleet);
        wall.show();
        QTRY_VERIFY_WITH_TIMEOUT(everythingSaid(wall).contains("failed in the last minute"), 30'000);
        QVERIFY(!everythingSaid(wall).contains("4111"));

        server->stop();
        QTRY_VERIFY_WITH_TIMEOUT(wall.board().verdict.headline.startsWith("No data for "), 30'000);
        for (const WallBoard::Tile& tile : wall.board().tiles)
            QVERIFY(tile.health == Health::Unknown && tile.depth == u"?");
        QVERIFY(!everythingSaid(wall).contains("127.0.0.1"));
        QCOMPARE(QApplication::topLevelWidgets().size(), 1);
        server->start();
        QTRY_VERIFY_WITH_TIMEOUT(!wall.board().isDark, 30'000);
    }

    void isDrawnToAFile()
    {
        Database db;
        db.runFile("fedify_layout");
        const QTemporaryDir files;
        QCOMPARE(runQueuescope({"snapshot", db.url(), "--wall", "--for", "1s", "--size", "1080x1920", "--out",
                                files.filePath("w.png")})
                     .code,
                 0);
        QCOMPARE(QImage(files.filePath("w.png")).size(), QSize(1080, 1920));
    }
};

QS_SUITE(WallTest)
#include "tst_Wall.moc"
