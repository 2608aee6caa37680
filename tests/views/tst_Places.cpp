#include "app/demo/incidents.h"
#include "models/monitor/sourcemonitor.h"
#include "models/presenters/fuzzymatch.h"
#include "models/presenters/shortnames.h"
#include "models/presenters/wallboard.h"
#include "models/presenters/watchstatus.h"
#include "tests/support/suite.h"
#include "tests/support/windowdriver.h"
#include "views/figuretile.h"
#include "views/queuelist.h"
#include "views/twolinelist.h"

#include <QAbstractItemModelTester>
#include <QAbstractSpinBox>
#include <QAccessible>
#include <QApplication>
#include <QComboBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTabBar>
#include <QTemporaryDir>

#include <random>

class PlacesTest : public QObject
{
    Q_OBJECT

    template <typename... Types>
    static bool isOneOf(const QWidget* widget)
    {
        return (qobject_cast<const Types*>(widget) || ...);
    }

    /// Not the parts of another control, such as a field's clear button.
    static bool isControl(const QWidget* widget)
    {
        if (!widget->isVisible() || !widget->isEnabled() ||
            isOneOf<QLineEdit, QComboBox, QAbstractSpinBox, QTabBar, QAbstractItemView>(widget->parentWidget()))
            return false;
        return isOneOf<QAbstractButton, QLineEdit, QComboBox, QAbstractSpinBox, QTabBar, QAbstractItemView, QTextEdit,
                       QPlainTextEdit>(widget) ||
               ((widget->focusPolicy() & Qt::TabFocus) && !widget->focusProxy());
    }

    static QStringList offendersIn(QWidget& window)
    {
        QCoreApplication::processEvents();
        QSet<const QWidget*> reached;
        window.findChild<QTabBar*>("places")->setFocus();
        while (QApplication::focusWidget() && !reached.contains(QApplication::focusWidget())) {
            reached << QApplication::focusWidget();
            QTest::keyClick(QApplication::focusWidget(), Qt::Key_Tab);
        }
        QStringList offenders;
        if (QApplication::focusWidget() != window.findChild<QTabBar*>("places"))
            offenders << "Tab does not come round";
        for (QWidget* widget : window.findChildren<QWidget*>()) {
            if (!isControl(widget))
                continue;
            const QString what = say("%1 \"%2\"", widget->metaObject()->className(), widget->objectName());
            // The arrow keys move within a group of exclusive buttons.
            const auto* button = qobject_cast<QAbstractButton*>(widget);
            const bool isAlternative = button && (button->group() || button->autoExclusive()) && !button->isChecked();
            if (!reached.contains(widget) && !reached.contains(widget->focusProxy()) && !isAlternative)
                offenders << what + " cannot be reached";
            // Qt names these by their present value, which does not say what they are for.
            const QString name = isOneOf<QComboBox, QTabBar>(widget)
                                     ? widget->accessibleName()
                                     : QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name);
            if (name.isEmpty())
                offenders << what + " has no name";
        }
        return offenders;
    }

    static const FigureCard& card(const WindowDriver& ui, const QString& tile)
    {
        return static_cast<const FigureTile*>(ui.find<QAbstractButton>(tile))->card();
    }

    static void goTo(WindowDriver& ui, const QString& typed)
    {
        ui.choose("openPalette");
        auto* input = ui.find<QLineEdit>("paletteInput");
        QTest::keyClicks(input, typed);
        QTest::keyClick(input, Qt::Key_Return);
    }

private slots:
    void everyControlHasANameAndIsReachedByTab()
    {
        Database db;
        createDemoLayouts(db);
        addBossJobs(db, "emails", 40, 1h);
        const QTemporaryDir files;
        writeFile(files.filePath("c.toml"),
                  say("interval = '300ms'\n[[source]]\nname = 'prod'\nurl = '%1'\n[[source]]\nname = 'file'\n"
                      "url = 'sqlite://%2'\n",
                      db.url(), files.filePath("none.db"))
                      .toUtf8());
        WindowDriver ui{QFileInfo(files.filePath("c.toml"))};
        QTRY_VERIFY_WITH_TIMEOUT(ui.fleet.monitors().front()->verdict().headline.contains("emails"), 30'000);
        ui.find<QueueList>({})->pick(QueueListModel::leadOf(*ui.fleet.monitors().front()));
        QStringList offenders;
        for (const QString& page : ui.window.pageNames()) {
            ui.window.showPage(page);
            QTRY_VERIFY_WITH_TIMEOUT(!ui.window.isLoading(), 30'000);
            for (const QString& offender : offendersIn(ui.window))
                offenders << say("%1: %2", page, offender);
            if (const QSize least = ui.window.minimumSizeHint(); least.width() > 1280 || least.height() > 720)
                offenders << say("%1: needs %2x%3", page, least.width(), least.height());
        }
        for (const QString& offender : std::as_const(offenders))
            qWarning("%s", qUtf8Printable(offender));
        QCOMPARE(offenders.size(), 0);
    }

    void everyReleasedPageNameLeadsToItsPlace()
    {
        WindowDriver ui;
        const auto* places = ui.find<QTabBar>("places");
        const std::map<QString, QStringList> pages{
            {"Overview", {"overview"}},
            {"Queues", {"queues", "charts", "capacity", "kinds", "workers", "schedules"}},
            {"Jobs", {"jobs"}},
            {"Incidents", {"incidents", "alerts"}},
            {"Database", {"database", "sessions", "vacuum", "indexes", "upgrades", "journal", "checks"}}};
        for (const auto& [place, names] : pages) {
            for (const QString& name : names) {
                QVERIFY2(ui.window.pageNames().contains(name), qPrintable(name));
                ui.window.showPage(name);
                QCOMPARE(places->tabText(places->currentIndex()), place);
            }
        }
        QTest::keyClick(&ui.window, Qt::Key_2, Qt::ControlModifier);
        QCOMPARE(ui.window.currentPage(), "schedules");
        QTest::keyClick(&ui.window, Qt::Key_PageDown, Qt::ControlModifier);
        QCOMPARE(ui.window.currentPage(), "queues");
    }

    void theOverviewAndThePaletteLeadToWhatIsWrong()
    {
        Database db;
        db.runFile("pg_boss_layout");
        addBossJobs(db, "thumbnails", 40, 1h);
        db.run("INSERT INTO pgboss.job (name, state) SELECT 'emails', 'failed' FROM generate_series(1, 7)");
        WindowDriver ui(db.url());
        ui.window.showPage("overview");
        QTRY_VERIFY_WITH_TIMEOUT(ui.verdict().contains("has been taken from thumbnails"), 30'000);
        QCOMPARE(card(ui, "total 1").figure, "40");
        QCOMPARE(card(ui, "total 2").note, "in thumbnails");
        QTRY_COMPARE_WITH_TIMEOUT(card(ui, "total 6").figure, "7", 30'000);
        QCOMPARE(card(ui, "queue 1").title, "thumbnails");
        QCOMPARE(ui.find<QLabel>("overviewQueues")->text(), "1 of 3 queues needs a look");
        QVERIFY(ui.find<QListWidget>("Recent incidents")->findItems("has been taken", Qt::MatchContains).isEmpty());

        const Selection& selection = ui.find<QueueList>({})->selection();
        ui.click("total 6");
        QCOMPARE(ui.window.currentPage(), "jobs");
        QCOMPARE(selection.queue.value_or(QueueId()).name, "emails");
        ui.click("showVerdictIncident");
        QCOMPARE(ui.window.currentPage(), "alerts");

        goTo(ui, "emls queue");
        QCOMPARE(ui.window.currentPage(), "charts");
        QCOMPARE(selection.queue.value_or(QueueId()).name, "emails");
        goTo(ui, "vacu");
        QCOMPARE(ui.window.currentPage(), "vacuum");
        goTo(ui, "incident stalled");
        QCOMPARE(ui.window.currentPage(), "alerts");
        goTo(ui, "dark");
        QCOMPARE(currentThemeKind(), ThemeKind::Dark);
        const QString id = db.run("SELECT id FROM pgboss.job WHERE name = 'thumbnails' LIMIT 1").front().text("id");
        goTo(ui, id);
        QCOMPARE(ui.window.currentPage(), "jobs");
        QTRY_VERIFY_WITH_TIMEOUT(ui.find<ElidedLabel>("jobStatus")->fullText().contains("1 job"), 30'000);
    }

    void vacuumIsNotWellWhileItIsHeldBack()
    {
        Database db;
        createDemoLayouts(db);
        startHealthyLoad(db);
        WindowDriver ui(db.url());
        ui.window.showPage("overview");
        QTRY_COMPARE_WITH_TIMEOUT(card(ui, "signal 4").health, Health::Healthy, 30'000);
        incidentNamed("horizon-held").stage(db);
        QTRY_COMPARE_WITH_TIMEOUT(card(ui, "signal 4").figure, "held back", 60'000);
        QVERIFY(card(ui, "signal 4").health > Health::Healthy);
    }

    void aStaleFigureSaysSoEverywhere()
    {
        Fleet fleet(configFrom(), {.polls = false});
        SourceMonitor& monitor = fleet.addMonitor(Source::resolve("dbname=scripted", {}), fleet.config());
        MainWindow window(fleet);
        window.show();
        Sample sample{.at = clockNow(), .discovered = true};
        sample.tables.push_back({.name = "t"});
        sample.queues.push_back({.id = {"s", "t", "api"},
                                 .paused = true,
                                 .ready = Count(12, Quality::Exact, sample.at - 5min),
                                 .running = Count(3, Quality::Exact, sample.at)});
        sample.queues.push_back({.id = {"s", "t", "unread"}});
        sample.cost = {.coreShare = Rate::estimate(0.15), .allowedShare = 0.1};
        monitor.accept(sample);

        QS_CONTAINS(window.findChild<QWidget*>("total 1")->accessibleName(), "≥12 (old), not known for 1 queue");
        QS_CONTAINS(window.findChild<QWidget*>("total 3")->accessibleName(), "≥3, ");
        const WallBoard wall(fleet);
        const auto tile = std::ranges::find(wall.tiles, "api", &WallBoard::Tile::title);
        QCOMPARE(tile->depthLabel, "paused (old)");
        window.showPage("queues");
        auto* table = window.findChild<TableView*>("All queues");
        table->setFilter("api");
        QCOMPARE(table->model()->index(0, 3).data().toString(), "12 (old)");
        QCOMPARE(table->model()->index(0, 6).data().toString(), "3");
        QS_CONTAINS(watchStatus(monitor), "The limit of 10% does not apply to the first reading");
    }

    void aPageThatASourceCannotOfferSaysWhy()
    {
        const QTemporaryDir files;
        writeFile(files.filePath("empty.db"), {});
        WindowDriver ui("sqlite://" + files.filePath("empty.db"));
        ui.window.showPage("vacuum");
        QTRY_VERIFY_WITH_TIMEOUT(ui.find<QLabel>("pageObstacle")->isVisible(), 30'000);
        QS_CONTAINS(ui.find<QLabel>("pageObstacle")->text(), "is on SQLite");
        QCOMPARE(ui.window.currentPage(), "vacuum");
    }

    void aTableKeepsItsSelectionThroughSortsFiltersAndPolls()
    {
        std::mt19937 random(23);
        TableView view("table");
        const QAbstractItemModelTester tester(view.model());
        const auto poll = [&] {
            Table table{{"Name", "Jobs"}, {{"kept", {"kept 1", static_cast<qint64>(random() % 50)}}}};
            for (int rows = static_cast<int>(random() % 30); rows > 0; --rows)
                table.rows.push_back({say("%1", rows), {say("q%1", rows), static_cast<qint64>(random() % 50)}});
            std::ranges::shuffle(table.rows, random);
            view.setTable(table);
        };
        poll();
        view.selectKey("kept");
        for (int round = 0; round < 100; ++round) {
            const auto order = random() % 2 ? Qt::AscendingOrder : Qt::DescendingOrder;
            view.sortByColumn(1, order);
            view.setFilter(random() % 2 ? "1" : "");
            poll();
            QCOMPARE(view.currentKey(), "kept");
            QCOMPARE(view.currentIndex().data(TableModel::KeyRole).toString(), "kept");
            for (int row = 1; row < view.model()->rowCount(); ++row) {
                const int step =
                    view.model()->index(row, 1).data().toInt() - view.model()->index(row - 1, 1).data().toInt();
                QVERIFY(order == Qt::AscendingOrder ? step >= 0 : step <= 0);
            }
        }
    }

    void namesThatDifferAreCutToTextsThatDiffer()
    {
        std::mt19937 random(5);
        const auto elide = [](const QString& name) {
            return name.size() > 18 ? name.left(9) + "…" + name.right(8) : name;
        };
        for (int round = 0; round < 300; ++round) {
            QStringList names;
            for (int i = 0; i < 12; ++i)
                names << say("production-billing-%1-invoice-delivery-%2-high-priority", random() % 12, random() % 4);
            names.removeDuplicates();
            QStringList shown = elideApart(names, elide);
            QVERIFY2(shown.removeDuplicates() == 0, qUtf8Printable(names.join('\n')));
        }
        QCOMPARE(elideApart({"emails", "emails"}, elide), QStringList({"emails", "emails"}));
    }

    void theClosestMatchScoresHighest()
    {
        const QStringList best{"mail", "mail-eu", "send-mail", "emails", "my-daily"};
        for (qsizetype i = 1; i < best.size(); ++i)
            QVERIFY2(fuzzyScore("Mail", best[i - 1]) > fuzzyScore("Mail", best[i]), qPrintable(best[i]));
        QVERIFY(fuzzyScore("mail", best.back()) && !fuzzyScore("mail", "liam") && !fuzzyScore("mail x", "mail"));
    }

    void aNameKeepsItsCase()
    {
        QCOMPARE(asSentence("api is 5 min late", {"late schedules", "t"}), "api is 5 min late");
        QCOMPARE(asSentence("no job has been taken from api", Subject::of(QueueId{"s", "t", "api"})),
                 "No job has been taken from api");
    }
};

QS_SUITE(PlacesTest)
#include "tst_Places.moc"
