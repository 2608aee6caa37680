#include "tests/support/suite.h"
#include "tests/support/windowdriver.h"
#include "views/charts/chartstack.h"

#include <QAbstractItemModelTester>
#include <QAction>
#include <QLineEdit>
#include <QListView>
#include <QPushButton>
#include <QSignalSpy>

class WindowTest : public QObject
{
    Q_OBJECT

    static double lastPlotted(const WindowDriver& ui, const QString& line)
    {
        const auto points = ui.find<ChartStack>("charts")->plotted(line);
        return points.empty() ? -1 : points.back().y();
    }

private slots:
    void goesFromTheWelcomePageToCharts()
    {
        Database db;
        db.runFile("pg_boss_layout");
        WindowDriver ui;
        QSignalSpy demoRequests(&ui.window, &MainWindow::demoRequested);
        ui.click("tryDemo");
        QCOMPARE(demoRequests.size(), 1);

        ui.click("connect");
        auto* connection = ui.find<QLineEdit>("connection");
        QTest::keyClicks(connection, db.url() + "x");
        ui.click("testConnection");
        QTRY_VERIFY_WITH_TIMEOUT(ui.find<QLabel>("testResult")->text().contains("does not exist"), 30'000);
        QTest::keyClick(connection, Qt::Key_Backspace);
        ui.click("testConnection");
        QTRY_VERIFY_WITH_TIMEOUT(ui.find<QLabel>("testResult")->text().contains("found 3 queues"), 30'000);
        ui.find<QAbstractButton>("saveSource")->setChecked(false);
        QTest::keyClick(connection, Qt::Key_Return);
        QTRY_VERIFY_WITH_TIMEOUT(ui.verdict().startsWith("All is well"), 30'000);
        QVERIFY(ui.find<ChartStack>("charts")->isVisible());
        QCOMPARE(lastPlotted(ui, "ready"), 0.0);
    }

    void putsTheWorstQueueFirstAndNamesAsText()
    {
        Database db;
        db.runFile("pg_boss_layout");
        const QString name = "<h1>zz</h1> &amp; 队列";
        db.run("INSERT INTO pgboss.queue VALUES ($1)", {name});
        addBossJobs(db, name, 40, 1h);
        WindowDriver ui(db.url());
        auto* list = ui.find<QListView>("queueList");
        const QAbstractItemModelTester listTester(list->model());
        const QAbstractItemModelTester alertTester(ui.find<TableView>("Recent alerts")->model());

        QTRY_VERIFY_WITH_TIMEOUT(ui.tableText("Recent alerts").contains(name + " is 60 min behind"), 30'000);
        QCOMPARE(list->currentIndex().row(), 1);
        QCOMPARE(list->currentIndex().data().toString(), name);
        QS_CONTAINS(list->currentIndex().data(Qt::ToolTipRole).toString(), name.toHtmlEscaped());
        QCOMPARE(lastPlotted(ui, "ready"), 40.0);
        QS_CONTAINS(ui.verdict(), "No job has been taken from " + name);
        for (const QLabel* label : ui.window.findChildren<QLabel*>())
            QCOMPARE(label->textFormat(), Qt::PlainText);

        QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualRect(list->model()->index(2, 0)).center());
        QCOMPARE(list->currentIndex().data().toString(), "emails");
        QCOMPARE(lastPlotted(ui, "scheduled"), 12.0);

        ui.find<QAction>("darkTheme")->trigger();
        QCOMPARE(currentThemeKind(), ThemeKind::Dark);
        QVERIFY(ui.window.minimumSizeHint().width() <= 1280 && ui.window.minimumSizeHint().height() <= 720);
    }

    void zoomsPansAndComesBackToLive()
    {
        Database db;
        db.runFile("fedify_layout");
        const WindowDriver ui(db.url());
        auto* charts = ui.find<ChartStack>("charts");
        QTRY_COMPARE_WITH_TIMEOUT(lastPlotted(ui, "ready"), 0.0, 30'000);
        const TimeRange start = charts->range();

        const QPoint middle = charts->rect().center();
        QWheelEvent wheel(middle, charts->mapToGlobal(middle), {}, {0, -240}, {}, {}, Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(charts, &wheel);
        QVERIFY(charts->range().length() > start.length() * 1.5);
        QVERIFY(charts->pointedAt() > charts->range().from && charts->pointedAt() < charts->range().to);

        QTest::mousePress(charts, Qt::LeftButton, {}, middle);
        QTest::mouseMove(charts, middle + QPoint(150, 0));
        QTest::mouseRelease(charts, Qt::LeftButton, {}, middle + QPoint(150, 0));
        QVERIFY(!charts->view().isLive());
        const Instant parked = charts->range().to;
        QVERIFY(parked < start.to);
        QVERIFY(QSignalSpy(&ui.fleet, &Fleet::updated).wait(30'000));
        QCOMPARE(charts->range().to, parked);

        ui.click("backToLive");
        QVERIFY(charts->view().isLive() && charts->range().to > start.to);
        QTest::keyClick(charts, Qt::Key_Left);
        QVERIFY(ui.find<QPushButton>("backToLive")->isEnabled());
    }

    void showsAnOutageAsAGap()
    {
        const auto server = startServer();
        Database db(*server);
        db.runFile("fedify_layout");
        const WindowDriver ui(db.url());
        QTRY_COMPARE_WITH_TIMEOUT(lastPlotted(ui, "ready"), 0.0, 30'000);

        server->stop();
        QTRY_VERIFY_WITH_TIMEOUT(ui.verdict().contains("Cannot reach"), 30'000);
        QVERIFY(std::isnan(lastPlotted(ui, "ready")));
        QS_CONTAINS(ui.find<QListView>("queueList")->currentIndex().data(Qt::AccessibleTextRole).toString(), "? ready");
        server->start();
        QTRY_VERIFY_WITH_TIMEOUT(ui.verdict().startsWith("All is well"), 30'000);
        QS_CONTAINS(ui.tableText("Recent alerts"), "resolved");
    }
};

QS_SUITE(WindowTest)
#include "tst_Window.moc"
