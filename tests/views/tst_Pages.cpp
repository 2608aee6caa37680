#include "app/demo/incidents.h"
#include "tests/support/suite.h"
#include "tests/support/windowdriver.h"

#include <QClipboard>
#include <QHeaderView>
#include <QLineEdit>
#include <QTextEdit>

#define QS_TABLE_SHOWS(ui, table, part)                                                                                \
    QTRY_VERIFY2_WITH_TIMEOUT((ui).tableText(table).contains(part), qUtf8Printable((ui).tableText(table)), 30'000)

class PagesTest : public QObject
{
    Q_OBJECT

private slots:
    void followALockFromTheAlertToItsTree()
    {
        Database db;
        createDemoLayouts(db);
        startHealthyLoad(db);
        WindowDriver ui(db.url());
        ui.window.showPage("workers");
        QS_TABLE_SHOWS(ui, "Workers", "emails-worker");
        ui.window.showPage("vacuum");
        QS_TABLE_SHOWS(ui, "Vacuum", "pgboss.job_common");
        ui.window.showPage("indexes");
        QS_TABLE_SHOWS(ui, "Indexes", "serves fetch\tpgboss.job_common_i11");
        QTest::keyClicks(ui.find<QLineEdit>("filter Indexes"), "RIVER");
        QCOMPARE(ui.tableText("Indexes").count('\n'), 2);
        ui.find<TableView>("Indexes")->sortByColumn(1, Qt::AscendingOrder);
        QS_CONTAINS(ui.tableText("Indexes").section('\n', 1, 1), "river_job_pkey");

        incidentNamed("lock-blocked").stage(db);
        ui.window.showPage("alerts");
        QTRY_VERIFY_WITH_TIMEOUT(ui.find<QTextEdit>("Alert detail")->toPlainText().contains("locked behind"), 30'000);
        ui.click("copySql");
        QVERIFY(!db.run(QGuiApplication::clipboard()->text()).empty());
        ui.window.showPage("sessions");
        QS_TABLE_SHOWS(ui, "Sessions", "│└");
        QS_CONTAINS(ui.tableText("Sessions").section('\n', 1, 1), "root blocker\tpsql");
    }
};

QS_SUITE(PagesTest)
#include "tst_Pages.moc"
