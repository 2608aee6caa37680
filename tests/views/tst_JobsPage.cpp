#include "models/presenters/payloadparts.h"
#include "tests/support/suite.h"
#include "tests/support/windowdriver.h"
#include "views/pages/jobsearchbox.h"
#include "views/pages/jobspage.h"

#include <QCheckBox>
#include <QClipboard>
#include <QFileDialog>
#include <QJsonDocument>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSpinBox>
#include <QTemporaryDir>
#include <QTextEdit>

#define QS_COMES_TO_SHOW(text, part) QTRY_VERIFY2_WITH_TIMEOUT((text).contains(part), qUtf8Printable(text), 30'000)

class JobsPageTest : public QObject
{
    Q_OBJECT

    struct JobsScreen : WindowDriver {
        using WindowDriver::WindowDriver;

        QString status() const { return find<ElidedLabel>("jobStatus")->fullText(); }
        QString problem() const { return find<ElidedLabel>("jobProblem")->fullText(); }
        QString note() const { return find<ElidedLabel>("jobActionNote")->fullText(); }
        QString detail() const { return find<QTextEdit>("Job detail")->toPlainText(); }
        QString payload() const { return find<QPlainTextEdit>("Payload")->toPlainText(); }
        QString dialog() const { return find<QTextEdit>("actionBody")->toPlainText(); }

        void openQueue(const QString& name)
        {
            window.showPage("jobs");
            if (!QTest::qWaitFor(
                    [&] { return !fleet.monitors().empty() && !fleet.monitors().front()->queues().empty(); }, 30'000))
                throw Error("no queue was found");
            SourceView* source = fleet.monitors().front();
            const auto queue = std::ranges::find(source->queues(), name, &QueueId::name);
            find<JobsPage>({})->showJobs(source, name.isEmpty() ? JobFilter()
                                                                : JobFilter{.table = queue->table, .queue = name});
        }
        void search(const QString& words) const
        {
            type("jobSearch", words);
            QTest::keyClick(find<QLineEdit>("jobSearch"), Qt::Key_Return);
        }
        QString chips() const
        {
            QStringList texts;
            for (const auto* chip : find<JobSearchBox>({})->findChildren<QPushButton*>())
                texts << chip->accessibleName().remove("Remove ");
            return texts.join(" | ");
        }
        void removeLastChip() const { QTest::keyClick(find<QLineEdit>("jobSearch"), Qt::Key_Backspace); }
        bool offers(const QString& button) const { return find<QPushButton>(button)->isEnabled(); }
        QString editOutcome() const { return find<QLabel>("payloadOutcome")->text(); }
        void clickRow(const QString& table, int row, Qt::KeyboardModifiers keys = {}) const
        {
            const auto* view = find<TableView>(table);
            QTest::mouseClick(view->viewport(), Qt::LeftButton, keys,
                              view->visualRect(view->model()->index(row, 0)).center());
        }
        void tick(const QString& box) const { find<QCheckBox>(box)->click(); }
        void clickWhenReady(const QString& name) const
        {
            const auto* button = find<QPushButton>(name);
            if (!QTest::qWaitFor([&] { return button->isVisible() && button->isEnabled(); }, 30'000))
                throw Error(say("%1 is not offered: %2", name, button->toolTip()));
            click(name);
        }
    };

    static void failOrders(const Database& db) { runClient("pg-boss", {"12.40", db.url(), "failOrders", "200"}); }
    static qint64 failedJobs(Database& db)
    {
        return db.number("SELECT count(*) n FROM pgboss.job WHERE state = 'failed'");
    }

    /// For the tests that change no job.
    std::unique_ptr<Database> m_orders;

private slots:
    void initTestCase()
    {
        m_orders = std::make_unique<Database>();
        failOrders(*m_orders);
    }

    void cleanupTestCase() { m_orders.reset(); }

    void aJobIsFoundByItsPayloadOrIdFromAnotherQueue()
    {
        JobsScreen ui(m_orders->url());
        ui.openQueue("mail");
        QS_COMES_TO_SHOW(ui.status(), "12 jobs match");
        ui.search("48151");
        ui.clickWhenReady("searchAllQueues");
        QS_COMES_TO_SHOW(ui.status(), "1 job matches");
        QS_COMES_TO_SHOW(ui.detail(), "(order 48151)");
        QS_CONTAINS(ui.detail(), "pg-boss.mjs");
        QCOMPARE(ui.payload(), "");

        ui.tick("showPayload");
        QS_COMES_TO_SHOW(ui.payload(), "c151@example.com");
        QVERIFY(!ui.payload().contains("sk_live"));
        ui.tick("revealSecrets");
        QS_COMES_TO_SHOW(ui.payload(), "sk_live_151");

        ui.openQueue("mail");
        ui.search(m_orders->run("SELECT id FROM pgboss.job WHERE data->>'order' = '48007'").at(0).text("id"));
        QS_COMES_TO_SHOW(ui.payload(), "c7@example.com");
        QVERIFY(!ui.payload().contains("sk_live"));

        ui.search("older:soon");
        QS_CONTAINS(ui.problem(), "such as 30m, 2h or 7d, not \"soon\"");
    }

    void anAlertLeadsToARetryOfOneErrorAndItsUndo()
    {
        Database db;
        failOrders(db);
        JobsScreen ui(db.url());
        QS_COMES_TO_SHOW(ui.verdict(), "jobs of orders failed");
        ui.click("showVerdictJobs");
        QS_COMES_TO_SHOW(ui.status(), "200 jobs match");
        QS_CONTAINS(ui.chips(), "queue: orders | state: failed | since: ");
        for (const char* button : {"retry-jobs", "cancel-jobs", "delete-jobs", "cancelJob"})
            QVERIFY(!ui.offers(button));

        ui.clickRow("Jobs by error", 1);
        QS_COMES_TO_SHOW(ui.status(), "50 jobs match");
        ui.removeLastChip();
        QS_COMES_TO_SHOW(ui.status(), "200 jobs match");
        ui.clickRow("Jobs by error", 0);
        QS_COMES_TO_SHOW(ui.status(), "150 jobs match");
        ui.tick("actOnAll");
        QVERIFY(ui.offers("delete-jobs") && !ui.offers("cancel-jobs"));
        QS_CONTAINS(ui.note(), "all failed jobs in orders whose error is like");

        ui.click("retry-jobs");
        QS_COMES_TO_SHOW(ui.dialog(), "150");
        QCOMPARE(failedJobs(db), 200);
        ui.clickWhenReady("runAction");
        QS_COMES_TO_SHOW(ui.status(), "No job matches");
        QCOMPARE(failedJobs(db), 50);
        ui.clickWhenReady("undoAction");
        ui.clickWhenReady("runAction");
        QS_COMES_TO_SHOW(ui.status(), "150 jobs match");
        QCOMPARE(failedJobs(db), 200);
        ui.click("closeAction");

        ui.window.activateWindow();
        ui.clickRow("Jobs", 0);
        ui.clickRow("Jobs", 2, Qt::ShiftModifier);
        QS_CONTAINS(ui.note(), "the 3 selected jobs");
        ui.click("delete-jobs");
        ui.clickWhenReady("runAction");
        QS_COMES_TO_SHOW(ui.status(), "147 jobs match");
        ui.click("closeAction");

        ui.window.showPage("journal");
        QS_COMES_TO_SHOW(ui.tableText("Journal"), "Delete 3 jobs");
        ui.clickWhenReady("Journal fix 1");
        ui.clickWhenReady("runAction");
        QTRY_COMPARE_WITH_TIMEOUT(failedJobs(db), 200, 30'000);
        ui.window.showPage("jobs");
        QS_COMES_TO_SHOW(ui.status(), "150 jobs match");
    }

    void wordsBecomeChips()
    {
        JobsScreen ui(m_orders->url());
        ui.openQueue({});
        ui.search("state:failed order=48151 since:1h queue:orders");
        QS_COMES_TO_SHOW(ui.status(), "1 job matches");
        QCOMPARE(ui.chips(), "queue: orders | state: failed | since: 60 min ago | order=48151");
        ui.removeLastChip();
        QS_COMES_TO_SHOW(ui.status(), "200 jobs match");
        ui.search("ETIMEDOUT");
        QS_COMES_TO_SHOW(ui.status(), "150 jobs match");
        QS_CONTAINS(ui.chips(), "error: ETIMEDOUT");
        ui.search("since:deploy");
        QS_CONTAINS(ui.problem(), "there is no marker yet");
        dynamic_cast<SourceMonitor&>(*ui.fleet.monitors().front()).mark({clockNow(), {}, "deploy v42"});
        QTRY_VERIFY_WITH_TIMEOUT((ui.search("since:deploy"), ui.chips().contains("deploy v42")), 30'000);
        QS_COMES_TO_SHOW(ui.status(), "No job matches");
    }

    void aPayloadIsEditedWithoutItsSecretsAndCopied()
    {
        Database db;
        failOrders(db);
        JobsScreen ui(db.url());
        ui.openQueue("orders");
        ui.search("order=48151");
        QS_COMES_TO_SHOW(ui.status(), "1 job matches");
        ui.click("editJob");
        QS_COMES_TO_SHOW(ui.editOutcome(), "No field is changed");
        auto* editor = ui.find<QPlainTextEdit>("payloadEditor");
        const QString shown = editor->toPlainText();
        QVERIFY(shown.contains("***") && !shown.contains("sk_live"));
        for (const auto& [old, typed, why] :
             {std::tuple{"48151", "x", "This is not JSON, at line 2"}, {"***", "***1", "stands for a secret"}}) {
            editor->setPlainText(QString(shown).replace(old, typed));
            QS_CONTAINS(ui.editOutcome(), why);
            QVERIFY(!ui.offers("planPayloadEdit"));
        }
        editor->setPlainText(QString(shown).replace("c151@", "new@"));
        QS_CONTAINS(ui.editOutcome(), "Changed: customer.email.");
        ui.click("planPayloadEdit");
        QS_COMES_TO_SHOW(ui.dialog(), "new@example.com");
        ui.clickWhenReady("runAction");
        const QString edited =
            R"(data = '{"order": 48151, "api_key": "sk_live_151", "customer": {"email": "new@example.com"}}')";
        const auto waiting = [&] {
            return db.number("SELECT count(*) n FROM pgboss.job WHERE state < 'active' AND " + edited);
        };
        QTRY_COMPARE_WITH_TIMEOUT(waiting(), 1, 30'000);
        QS_COMES_TO_SHOW(ui.detail(), "ready");
        ui.click("closeAction");

        ui.clickWhenReady("cloneJob");
        ui.clickWhenReady("planPayloadEdit");
        ui.clickWhenReady("runAction");
        QS_COMES_TO_SHOW(ui.status(), "2 jobs match");
        QCOMPARE(waiting(), 2);
    }

    void theBannersRetryTakesOnlyTheIncidentAndTheRestCanBeAccepted()
    {
        Database db;
        failOrders(db);
        db.run("UPDATE pgboss.job SET created_on = created_on - interval '1 day', started_on = started_on - interval "
               "'1 day', "
               "completed_on = completed_on - interval '1 day' WHERE (data ->> 'order')::int < 48120");
        // With no worker, these would take the banner.
        db.run("DELETE FROM pgboss.job WHERE name = 'mail'");
        JobsScreen ui(db.url());
        QS_COMES_TO_SHOW(ui.verdict(), "jobs of orders failed");
        ui.click("Verdict fix 1");
        ui.clickWhenReady("runAction");
        QTRY_COMPARE_WITH_TIMEOUT(failedJobs(db), 120, 30'000);
        ui.clickWhenReady("undoAction");
        ui.clickWhenReady("runAction");
        QTRY_COMPARE_WITH_TIMEOUT(failedJobs(db), 200, 30'000);
        ui.click("closeAction");

        ui.openQueue("orders");
        QS_COMES_TO_SHOW(ui.find<QPushButton>("acceptFailures")->text(), "Accept 200 failures");
        ui.click("acceptFailures");
        QTRY_VERIFY2_WITH_TIMEOUT(!ui.verdict().contains("failed"), qUtf8Printable(ui.verdict()), 30'000);
        ui.click("acceptFailures");
        QS_COMES_TO_SHOW(ui.verdict(), "failed");
    }

    void anOperationThatTheSystemLacksSaysWhy()
    {
        Database db;
        db.runFile("pg_boss_layout");
        JobsScreen ui(db.url());
        ui.openQueue("emails");
        QS_COMES_TO_SHOW(ui.status(), "12 jobs match");
        QVERIFY(!ui.find<QPushButton>("pause-queue")->isEnabled());
        ui.tick("actOnAll");
        QS_CONTAINS(ui.note(), "Pause queue: ");
    }

    void aReadOnlySourceOffersNothing()
    {
        JobsScreen ui;
        Source source = Source::resolve(m_orders->url(), ui.fleet.config());
        source.readOnly = true;
        ui.fleet.add(source);
        ui.openQueue("orders");
        QS_COMES_TO_SHOW(ui.status(), "200 jobs match");
        for (int i = 0; i < jobOperationNames.size(); ++i)
            QVERIFY(!ui.find<QPushButton>(actionKindOf(static_cast<JobOperation>(i)))->isVisible());
        QVERIFY(!ui.find<QPushButton>("editJob")->isVisible());
    }

    void anUnfinishedSearchDoesNotSayThatNothingMatches()
    {
        Database db;
        db.runFile("pg_boss_layout");
        db.run("TRUNCATE pgboss.job");
        JobsScreen ui(db.url());
        ui.openQueue({});
        QS_COMES_TO_SHOW(ui.status(), "No job matches");
        db.hold("psql", "BEGIN; LOCK pgboss.job");
        ui.search("48151");
        ui.click("stopSearch");
        QS_CONTAINS(ui.status(), "Stopped at 0%");
        ui.click("searchAll");
        QS_COMES_TO_SHOW(ui.problem(), "not complete");
        QVERIFY(!ui.problem().contains("No job"));
        QVERIFY(ui.find<QPushButton>("searchAll")->isVisible());
    }

    void markupStaysTextAndAHugePayloadComesInParts()
    {
        Database db;
        db.runFile("river_layout");
        db.run(R"(INSERT INTO river_job (queue, kind, args, state, finalized_at, errors)
                  VALUES ('<b>q</b>', '<i>k</i>', jsonb_build_object('blob', repeat('x', 5000000) || 'needle', 'password', 'hunter2'),
                          'discarded', now(), ARRAY['{"attempt": 1, "error": "<h1>a&b</h1>", "trace": "<img src=x> pin=4711"}'::jsonb]))");
        JobsScreen ui(db.url());
        ui.openQueue({});
        ui.search("needle");
        QS_COMES_TO_SHOW(ui.detail(), "<img src=x>");
        for (const char* text : {"<b>q</b>", "<i>k</i>", "<h1>a&b</h1>"}) {
            QS_CONTAINS(ui.detail(), text);
            QS_CONTAINS(ui.tableText("Jobs"), text);
        }

        ui.tick("showPayload");
        QTRY_VERIFY_WITH_TIMEOUT(ui.payload().contains("needle"), 30'000);
        QVERIFY(ui.payload().size() <= PayloadParts::longestPart);
        QVERIFY(ui.find<QSpinBox>("payloadPart")->maximum() > 300);
        ui.click("copyPayload");
        const QString whole = QGuiApplication::clipboard()->text();
        QCOMPARE(whole.count('x'), 5'000'000);
        QVERIFY(whole.contains("password") && !whole.contains("hunter2"));

        QS_CONTAINS(ui.detail(), "pin=***");
        ui.tick("revealSecrets");
        QS_CONTAINS(ui.detail(), "pin=4711");
        ui.click("copyJob");
        QS_CONTAINS(QGuiApplication::clipboard()->text(), "pin=***");
    }

    void anExportHoldsAllMatchesAndNoSecret()
    {
        const QTemporaryDir folder;
        JobsScreen ui(m_orders->url());
        ui.openQueue({});
        QS_COMES_TO_SHOW(ui.status(), "212 jobs match. The newest 200 are listed");
        ui.choose("exportPayloads");
        const auto save = [&](const QString& command, const QString& name) {
            ui.choose(command);
            auto* dialog = ui.find<QFileDialog>({});
            emit dialog->fileSelected(folder.filePath(name));
            dialog->reject();
            return QTest::qWaitFor([&] { return ui.find<QAction>(command)->isEnabled(); }, 30'000)
                       ? readFile(folder.filePath(name))
                       : QString();
        };
        const QString csv = save("exportJobsCsv", "jobs.csv");
        QCOMPARE(csv.count("@example.com"), 200);
        const QString json = save("exportJobsJson", "jobs.json");
        QCOMPARE(QJsonDocument::fromJson(json.toUtf8())["jobs"].toArray().size(), 212);
        QVERIFY(!csv.contains("sk_live") && !json.contains("sk_live"));
    }
};

QS_SUITE(JobsPageTest)
#include "tst_JobsPage.moc"
