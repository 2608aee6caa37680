#include "models/monitor/connector.h"
#include "tests/support/suite.h"
#include "tests/support/windowdriver.h"

#include <QAccessible>
#include <QComboBox>
#include <QDialog>
#include <QFileInfo>
#include <QLabel>
#include <QPushButton>
#include <QTabBar>
#include <QTabWidget>
#include <QTemporaryDir>

class AnotherTableTest : public QObject
{
    Q_OBJECT

    /// The controls that a keyboard can reach and that a screen reader would have no name for.
    static QStringList unnamedControls(const QWidget& window)
    {
        QStringList unnamed;
        for (QWidget* widget : window.findChildren<QWidget*>()) {
            const bool speaksForItself =
                qobject_cast<QComboBox*>(widget) || qobject_cast<QTabBar*>(widget) || qobject_cast<QTabWidget*>(widget);
            if (widget->isVisible() && (widget->focusPolicy() & Qt::TabFocus) && !speaksForItself &&
                QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name).isEmpty())
                unnamed << say("%1 %2", widget->metaObject()->className(), widget->objectName());
        }
        return unnamed;
    }

private slots:
    void proposesFromTheColumns_data()
    {
        QTest::addColumn<QString>("table");
        QTest::addColumn<QString>("proposal");
        const auto row = [](const char* table, const char* proposal) { QTest::newRow(table) << table << proposal; };
        row("outbox (topic text, sent_at timestamptz, created_at timestamptz)", "created_at|topic|sent_at IS NULL");
        row("\"Event\" (\"isProcessed\" bool NOT NULL, \"createdAt\" timestamp)",
            "\"createdAt\"|\"isProcessed\" = false");
        row("mail_queue (inserted_at timestamp)", "inserted_at|true");
        row("work (status mood, attempts int, run_at timestamptz NOT NULL)",
            "run_at|status = 'DEAD'|status IN ('NEW', 'RETRY')|status = 'IN_PROGRESS'");
        row("tasks AS SELECT unnest('{queued, done}'::text[]) AS state, now() AS created_at",
            "created_at|state = 'queued'");
        row("orders (status text, created_at timestamptz)", "none");
        row("users (created_at timestamptz)", "none");
    }

    void proposesFromTheColumns()
    {
        QFETCH(QString, table);
        QFETCH(QString, proposal);
        Database db;
        db.run("CREATE TYPE mood AS ENUM ('NEW', 'RETRY', 'IN_PROGRESS', 'DEAD', 'OK'); CREATE TABLE " + table);
        const auto found = readOtherTables(Source::resolve(db.url(), {}), {});
        QStringList expressions = found.empty() ? QStringList{"none"} : found.front().expressions.values();
        expressions.removeAll(QString());
        QCOMPARE(expressions.join('|'), proposal);
    }

    void previewsSavesAndWatches()
    {
        Database db;
        db.runFile("pg_boss_layout");
        db.run("CREATE TABLE \"Out'box\" AS SELECT 'billing' AS topic, now() AS created_at, CASE WHEN n > 7 THEN now() "
               "END AS sent_at FROM generate_series(1, 9) n;"
               "ALTER TABLE \"Out'box\" ADD attempts int");
        Database other;
        other.runFile("fedify_layout");
        const QTemporaryDir files;
        const QString config = files.filePath("config.toml");
        writeFile(config,
                  say("# mine\ninterval = '300ms'\n[[source]]\nname = 'prod'\nurl = '%1'\n", db.url()).toUtf8());
        const WindowDriver ui{QFileInfo(config)};
        QTRY_VERIFY_WITH_TIMEOUT(ui.verdict().startsWith("All is well: 3 queues"), 30'000);

        ui.choose("anotherTable");
        const auto note = [&] { return ui.find<QLabel>("previewNote")->text(); };
        QTRY_VERIFY_WITH_TIMEOUT(note().contains("of server time"), 30'000);
        QCOMPARE(ui.tableText("Tables that look like a queue").count('\n'), 1);
        QS_CONTAINS(ui.tableText("Preview"), "billing\tOut'box\t7\t");
        QCOMPARE(unnamedControls(ui.window).join(", "), "");

        ui.type("failed", "attemps > 3");
        QTRY_VERIFY_WITH_TIMEOUT(note().contains("\"attemps\" does not exist"), 30'000);
        QVERIFY(!ui.find<QPushButton>("saveTable")->isEnabled());
        ui.type("failed", "attempts > 3");
        QTRY_VERIFY_WITH_TIMEOUT(ui.find<QPushButton>("saveTable")->isEnabled(), 30'000);
        ui.click("saveTable");
        QTRY_VERIFY_WITH_TIMEOUT(ui.fleet.monitors().front()->queues().size() == 4, 30'000);
        QS_CONTAINS(readFile(config), "# mine\n");
        QCOMPARE(Watch("prod", readFile(config)).queue("billing").ready.value(), 7);
        // Another source is not asked for a table that it never had.
        QVERIFY(!Watch(other.url(), readFile(config)).blindSpots().contains("box"));
    }

    void everyControlHasAName()
    {
        Database db;
        createDemoLayouts(db);
        const QTemporaryDir files;
        writeFile(files.filePath("c.toml"), say("[[source]]\nname = 'prod'\nurl = '%1'\n", db.url()).toUtf8());
        WindowDriver ui{QFileInfo(files.filePath("c.toml"))};
        QTRY_VERIFY_WITH_TIMEOUT(ui.verdict().startsWith("All is well"), 30'000);
        for (const QString& page : ui.window.pageNames()) {
            ui.window.showPage(page);
            QCOMPARE(unnamedControls(ui.window).join(", "), "");
        }
        for (const char* dialog : {"addSource", "thresholds", "notifications"}) {
            ui.choose(dialog);
            QCOMPARE(unnamedControls(ui.window).join(", "), "");
            ui.find<QDialog>({})->reject();
        }
    }
};

QS_SUITE(AnotherTableTest)
#include "tst_AnotherTable.moc"
