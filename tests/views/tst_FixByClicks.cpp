#include "app/demo/incidents.h"
#include "tests/support/otherstores.h"
#include "tests/support/suite.h"
#include "tests/support/windowdriver.h"
#include "views/charts/chartstack.h"

#include <QLineEdit>
#include <QPushButton>
#include <QTextEdit>

class FixByClicksTest : public QObject
{
    Q_OBJECT

    static bool clickWhenReady(const WindowDriver& ui, const QString& name)
    {
        const auto* button = ui.find<QPushButton>(name);
        if (!QTest::qWaitFor([&] { return button->isVisible() && button->isEnabled(); }, 60'000))
            return false;
        ui.click(name);
        return true;
    }

    static bool dialogComesToShow(const WindowDriver& ui, const QString& part)
    {
        return QTest::qWaitFor([&] { return ui.find<QTextEdit>("actionBody")->toPlainText().contains(part); }, 60'000);
    }

private slots:
    void fromTheAlertToTheProof()
    {
        Database db;
        db.runFile("pg_boss_layout");
        incidentNamed("fetch-index").stage(db);
        WindowDriver ui(db.url());
        QTRY_VERIFY_WITH_TIMEOUT(ui.verdict().contains("wrong shape, so"), 60'000);
        QVERIFY(clickWhenReady(ui, "Verdict fix 1"));
        QVERIFY(dialogComesToShow(ui, "CREATE INDEX CONCURRENTLY"));
        QVERIFY(!ui.find<QLineEdit>("confirmation")->isVisible());
        QVERIFY(clickWhenReady(ui, "runAction"));
        QVERIFY(dialogComesToShow(ui, "using job_common_i11"));
        QVERIFY(ui.find<QPushButton>("undoAction")->isVisible());
        ui.click("closeAction");

        QTRY_VERIFY_WITH_TIMEOUT(!ui.verdict().contains("wrong shape"), 60'000);
        ui.window.showPage("journal");
        QTRY_VERIFY_WITH_TIMEOUT(ui.tableText("Journal").contains("done\t"), 60'000);
        QCOMPARE(ui.find<QPushButton>("Journal fix 1")->text(), "Undo rebuild fetch index…");
    }

    void whatCannotBeUndoneTakesTheDatabasesName()
    {
        Database db;
        db.runFile("pg_boss_layout");
        const int blocker = db.hold("<b>psql</b>", "BEGIN; LOCK pgboss.job");
        const WindowDriver ui(db.url());
        QVERIFY(clickWhenReady(ui, "Verdict fix 1"));
        QVERIFY(dialogComesToShow(ui, "<b>psql</b>"));
        QVERIFY(!ui.find<QPushButton>("runAction")->isEnabled());
        QTest::keyClicks(ui.find<QLineEdit>("confirmation"), db.url().section('/', -1));
        ui.click("runAction");
        QVERIFY(dialogComesToShow(ui, "gone"));
        QCOMPARE(db.number(say("SELECT count(*) n FROM pg_stat_activity WHERE pid = %1", blocker)), 0);
    }

    void boringnodeOnMySqlAsksForItsZone()
    {
        const AnyStore store("mysql");
        store.client("schedules");
        WindowDriver ui(store.url());
        ui.window.showPage("upgrades");
        QVERIFY(clickWhenReady(ui, "Versions fix 1"));
        QVERIFY(dialogComesToShow(ui, "a zone at UTC+09:00"));
        QVERIFY(!ui.find<QPushButton>("runAction")->isEnabled());
        QTest::keyClicks(ui.find<QLineEdit>("timezone"), "Asia/Tokyo");
        ui.click("planAgain");
        QVERIFY(dialogComesToShow(ui, "2021-07-01T07:00:00.000Z"));
        QVERIFY(clickWhenReady(ui, "runAction"));
        QVERIFY(dialogComesToShow(ui, "KnexQueueSchemaService"));
        ui.window.showPage("charts");
        QVERIFY(!ui.find<ChartStack>("charts")->plotted("ready").empty());
    }

    void theUpgradesPageTicksItsSteps()
    {
        Database db;
        runClient("pg-boss", {"12.29", db.url(), "fill"});
        WindowDriver ui(db.url());
        ui.window.showPage("upgrades");
        QVERIFY(clickWhenReady(ui, "Versions fix 1"));
        QS_CONTAINS(ui.tableText("Versions"), "39 (12.29)");
        QCOMPARE(ui.tableText("Upgrade steps").count("to do"), 3);
        QVERIFY(clickWhenReady(ui, "runAction"));
        QVERIFY(dialogComesToShow(ui, "schema version"));
        QTRY_COMPARE_WITH_TIMEOUT(ui.tableText("Upgrade steps").count("done"), 3, 60'000);
    }
};

QS_SUITE(FixByClicksTest)
#include "tst_FixByClicks.moc"
