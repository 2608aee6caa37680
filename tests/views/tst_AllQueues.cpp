#include "models/alerts/registry.h"
#include "tests/support/suite.h"
#include "tests/support/windowdriver.h"
#include "views/charts/chartstack.h"
#include "views/verdictbanner.h"

#include <QApplication>
#include <QDir>
#include <QLineEdit>
#include <QSignalSpy>
#include <QTextBlock>
#include <QTextBrowser>

class AllQueuesTest : public QObject
{
    Q_OBJECT

    static void clickCell(const WindowDriver& ui, int row, int column)
    {
        const auto* table = ui.find<TableView>("All queues");
        QTest::mouseClick(table->viewport(), Qt::LeftButton, {},
                          table->visualRect(table->model()->index(row, column)).center());
    }

private slots:
    void theTableLeadsToChartsAndToFailedJobs()
    {
        Database first;
        Database second;
        first.runFile("pg_boss_layout");
        first.run("INSERT INTO pgboss.job (name, state) SELECT 'thumbnails', 'failed' FROM generate_series(1, 150)");
        second.runFile("fedify_layout");
        WindowDriver ui(first.url());
        QCOMPARE(MainWindow(ui.fleet).currentPage(), "overview");
        ui.fleet.add(Source::resolve(second.url(), ui.fleet.config()));
        ui.window.showPage("queues");
        QTRY_VERIFY_WITH_TIMEOUT(ui.tableText("All queues").contains("fedify_message_v2"), 30'000);
        QTRY_VERIFY_WITH_TIMEOUT(ui.tableText("All queues").contains("has failures\tthumbnails"), 30'000);
        const int bannerHeight = ui.find<VerdictBanner>({})->height();

        constexpr int failedColumn = 7;
        ui.find<TableView>("All queues")->sortByColumn(failedColumn, Qt::DescendingOrder);
        clickCell(ui, 0, failedColumn);
        QCOMPARE(ui.window.currentPage(), "jobs");
        QTRY_VERIFY_WITH_TIMEOUT(ui.find<ElidedLabel>("jobStatus")->fullText().contains("150 jobs match"), 30'000);

        QTest::keyClick(&ui.window, Qt::Key_2, Qt::ControlModifier);
        ui.type("filter All queues", "emails");
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Home);
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
        QCOMPARE(ui.window.currentPage(), "charts");
        const auto* charts = ui.find<ChartStack>("charts");
        QCOMPARE(charts->plotted("scheduled").back().y(), 12.0);
        QVERIFY(charts->folded().contains("Run time") && !charts->folded().contains("Depth"));

        addBossJobs(first, "thumbnails", 40, 1h);
        QTRY_VERIFY_WITH_TIMEOUT(ui.verdict().contains("has been taken from thumbnails"), 30'000);
        QCOMPARE(ui.find<VerdictBanner>({})->height(), bannerHeight);
        ui.click("showVerdictIncident");
        QCOMPARE(ui.window.currentPage(), "alerts");
        ui.window.showPage("charts");
        QCOMPARE(charts->plotted("ready").back().y(), 40.0);
    }

    void everyAlertAndChartHasItsPlaceInTheManual()
    {
        Database db;
        db.runFile("pg_boss_layout");
        addBossJobs(db, "emails", 40, 1h);
        WindowDriver ui(db.url());
        QTRY_VERIFY_WITH_TIMEOUT(ui.verdict().contains("has been taken"), 30'000);
        ui.window.showPage("alerts");
        ui.click("explainAlert");
        QCOMPARE(ui.find<QTextBrowser>("manualText")->textCursor().block().text(), "consumer-stalled");

        QString manual;
        for (const QString& file : QDir(":/docs").entryList({"*.md"}))
            manual += readFile(":/docs/" + file);
        for (const Rule& rule : allRules())
            QVERIFY2(manual.contains(say("### `%1`\n", rule.id)), qPrintable(rule.id));
        for (const LaneSpec& lane : chartLanes(Audience::Desk))
            QS_CONTAINS(readFile(":/docs/window.md"), say("### %1\n", lane.title));
    }
};

QS_SUITE(AllQueuesTest)
#include "tst_AllQueues.moc"
