#include "models/files/files.h"
#include "models/stores/sql/undo/undolog.h"
#include "tests/support/jobscommand.h"
#include "tests/support/jobstable.h"
#include "tests/support/suite.h"
#include "tests/support/undomodel.h"
#include "tests/support/worktable.h"

#include <QDir>

class UndoTest : public QObject
{
    Q_OBJECT

    const QStringList m_delete{"--kind", "a", "--delete"};
    const QStringList m_undo{"--kind", "a", "--delete", "--undo"};

    static qsizetype unsettledIn(const Finished& run)
    {
        return run.json()["plan"].toObject()["unsettled"].toArray().size();
    }

    static int totalRuns(const WorkTable& table)
    {
        int total = 0;
        for (const auto& [token, runs] : table.runs())
            total += runs.failed + runs.succeeded;
        return total;
    }

private slots:
    void noJobIsLostOrRunTwice_data() { addNamedRows({"postgres", "mysql", "sqlite"}); }

    void noJobIsLostOrRunTwice()
    {
        AnyStore store(QTest::currentDataTag());
        UndoModelTotals totals;
        for (quint32 seed = 1001; seed <= 1004; ++seed)
            playUndoModel(store, seed, totals);
        QVERIFY(totals.killed > 0);
    }

    void anUndoThatWasCutShortRestoresOnlyTheRest()
    {
        AnyStore store("postgres");
        WorkTable table(store);
        table.enqueue("a", 100);
        QS_CONTAINS(table.apply(m_delete), "100 jobs were deleted");
        QCOMPARE(table.apply(m_undo, "kill-after-commit:1"), "killed");
        QVERIFY(QTest::qWaitFor([&] { return table.count() == 25; }, 60'000));
        table.drain();
        QS_CONTAINS(table.apply(m_undo), "75 jobs were restored");
        table.drain();
        QCOMPARE(totalRuns(table), 100);
        QS_CONTAINS(table.apply(m_undo), "nothing-to-do");
        QVERIFY(QDir(table.dataPath("undo")).entryList({"*.rows"}).isEmpty());
    }

    void aBatchThatNeverCommittedIsNotRestored_data() { addNamedRows({"postgres", "mysql"}); }

    void aBatchThatNeverCommittedIsNotRestored()
    {
        AnyStore store(QTest::currentDataTag());
        WorkTable table(store);
        table.enqueue("a", 100);
        const QString outcome = table.apply(m_delete, "cut-before-commit:2");
        QS_CONTAINS(outcome, "25 jobs were deleted. The commit of");
        table.drain();
        store.query("DELETE FROM work");

        // Only PostgreSQL remembers a transaction once its rows are gone.
        const Finished undo = table.jobs(m_undo + QStringList{"--apply"});
        QS_CONTAINS(undo.json()["message"].toString(), "25 jobs were restored");
        QCOMPARE(unsettledIn(undo) > 0, store.kind() == u"mysql");
        table.drain();
        QCOMPARE(totalRuns(table), 100);
    }

    void whatCannotBeSettledIsListedAndKept()
    {
        AnyStore store("mysql");
        WorkTable table(store);
        table.enqueue("a", 20);
        QCOMPARE(table.apply(m_delete, "kill-after-commit:1"), "killed");
        const Finished undo = table.jobs(m_undo + QStringList{"--apply"});
        QCOMPARE(unsettledIn(undo), 20);
        QCOMPARE(table.count(), 0);
        QCOMPARE(table.jobs({"--runs"}).json()["runs"][0]["unsettled"], 20);
        QS_CONTAINS(table.apply(m_undo + QStringList{"--restore-unsettled"}), "20 jobs were restored");
        QCOMPARE(table.count(), 20);
    }

    void anUndoFindsItsRun()
    {
        AnyStore store("postgres");
        WorkTable table(store);
        table.enqueue("a", 20);
        table.enqueue("spam", 500);
        table.enqueue("b", 7);
        table.apply(m_delete);
        const QString spam = table.jobs({"--kind", "spam", "--delete", "--apply"}).json()["run"].toString();
        table.apply({"--kind", "b", "--cancel"});
        const QJsonArray runs = table.jobs({"--runs"}).json()["runs"].toArray();
        QCOMPARE(runs.size(), 3);
        QCOMPARE(runs[1]["id"], spam);
        QCOMPARE(runs[1]["changed"], 500);

        QS_CONTAINS(table.apply({"--kind", "c", "--delete", "--undo"}), "No run of delete-jobs with that filter");
        QS_CONTAINS(table.apply(m_undo), "20 jobs were restored");
        QCOMPARE(table.count("kind = 'spam'"), 0);
        QS_CONTAINS(table.apply({"--undo"}), "7 jobs were restored");
        QS_CONTAINS(table.apply({"--undo", "--run", spam.left(8)}), "500 jobs were restored");
        QCOMPARE(table.count("status = 'ready'"), 527);
    }

    void rowsThatCouldNotBeRestoredAreKept()
    {
        AnyStore store("postgres");
        WorkTable table(store);
        table.enqueue("a", 10);
        table.apply({"--kind", "a", "--cancel"});
        table.apply(m_delete);
        QS_CONTAINS(table.apply({"--cancel", "--undo"}), "10 jobs were skipped");
        QS_CONTAINS(table.apply(m_undo), "10 jobs were restored");
        QS_CONTAINS(table.apply({"--cancel", "--undo"}), "10 jobs were restored");
        QCOMPARE(table.count("status = 'ready'"), 10);
    }

    void anUpdateIsLoggedAsItLeavesTheRows_data() { addNamedRows({"in one statement", "with a trigger"}); }
    void anUpdateIsLoggedAsItLeavesTheRows()
    {
        AnyStore store("postgres");
        WorkTable table(store);
        table.enqueue("a", 10);
        if (QTest::currentDataTag() == QByteArray("with a trigger")) {
            store.query("CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN UPDATE work SET worker = "
                        "nullif(length(status), 5) WHERE id = NEW.id; RETURN NULL; END $$");
            store.query("CREATE TRIGGER note AFTER UPDATE OF status ON work FOR EACH ROW EXECUTE FUNCTION note()");
        }
        QS_CONTAINS(table.apply({"--kind", "a", "--cancel"}), "10 jobs were cancelled");
        QS_CONTAINS(table.apply({"--undo"}), "10 jobs were restored");
        QCOMPARE(table.count("status = 'ready' AND worker IS NULL"), 10);

        // The undo reads its witnesses by itself, and must have seen the same two states.
        const QFileInfo file = QDir(table.dataPath("undo")).entryInfoList({"*.log"}).at(0);
        const std::vector<LoggedTransaction> logged = UndoLog::read({file.dir().filePath(file.baseName())});
        QCOMPARE(logged.size(), 2U);
        std::map<QString, std::pair<RowState, RowState>> changed;
        std::map<QString, std::pair<RowState, RowState>> restored;
        for (const Witness& witness : logged[0].witnesses)
            changed[witness.job.id] = {witness.before, witness.after};
        for (const Witness& witness : logged[1].witnesses)
            restored[witness.job.id] = {witness.after, witness.before};
        QCOMPARE(changed.size(), 10U);
        QVERIFY(changed == restored);
    }

    void aJobWhoseIdWasReusedReturnsUnderANewOne()
    {
        JobsTable river("river-sqlite");
        river.add(100, "available", -1min);
        river.store.query("UPDATE river_job SET args = id");
        QCOMPARE(applyToJobs(river.store.url(), {"--queue", "emails", "--delete"}), "100 changed");
        river.add(80, "available", 0s);
        river.store.query("UPDATE river_job SET args = 100 + id, queue = iif(id > 70, 'other', queue)");
        QCOMPARE(applyToJobs(river.store.url(), {"--delete", "--undo"}), "100 changed");
        QCOMPARE(river.store.query("SELECT count(*), count(DISTINCT args) FROM river_job").at(0),
                 QStringList({"180", "180"}));
    }

    void textOfAnyBytesReturnsUnchanged()
    {
        AnyStore store("sqlite");
        WorkTable table(store);
        table.enqueue("a", 1);
        store.query("UPDATE work SET worker = CAST(X'4100FF27C3A9' AS text)");
        table.apply(m_delete);
        table.apply(m_undo);
        QCOMPARE(store.query("SELECT typeof(worker), hex(worker) FROM work").at(0),
                 QStringList({"text", "4100FF27C3A9"}));
    }

    void aCopyOfAClusterIsAnotherServer()
    {
        const auto primary = startServer();
        Database db(*primary);
        db.runFile("pg_boss_layout");
        const QString add =
            "INSERT INTO pgboss.job (name, state) SELECT 'emails', 'failed' FROM generate_series(1, %1)";
        db.run(add.arg(30));
        const auto copy = startStandby(*primary);
        const QString copyUrl = QString(db.url()).replace(say(":%1/", primary->port()), say(":%1/", copy->port()));
        PgConnection promoted(ConnectionSpec::parse(copyUrl), "test");
        promoted.execute({"SELECT pg_promote()"});
        promoted.execute({add.arg(20)});

        const QStringList remove{"--state", "failed", "--delete"};
        QCOMPARE(applyToJobs(db.url(), remove), "30 changed");
        QS_CONTAINS(applyToJobs(copyUrl, {"--delete", "--undo"}), "That run was on another server");
        QCOMPARE(applyToJobs(copyUrl, remove), "50 changed");
        // Another address of the same server will do.
        QCOMPARE(applyToJobs(QString(db.url()).replace("127.0.0.1", "localhost"), remove + QStringList{"--undo"}),
                 "30 changed");
        QCOMPARE(db.number("SELECT count(*) n FROM pgboss.job WHERE state = 'failed'"), 30);
    }

    void noFilterAndNoUndoNeedTheirFlags()
    {
        AnyStore store("sqlite");
        WorkTable table(store);
        table.enqueue("a", 10);
        for (const char* operation : {"--delete", "--cancel"})
            QS_CONTAINS(table.apply({operation}), "add --all");
        QCOMPARE(table.count("status = 'ready'"), 10);
        QS_CONTAINS(table.apply({"--cancel", "--all"}), "10 jobs were cancelled");

        // Earlier runs fill the folder, and none of them is dropped to make room.
        QFile earlier(table.dataPath("undo/earlier.rows"));
        QVERIFY(earlier.open(QIODevice::WriteOnly) && earlier.resize(qint64(1) << 30));
        QS_CONTAINS(table.apply(m_delete), "add --no-undo");
        QCOMPARE(table.count(), 10);
        QS_CONTAINS(table.apply({"--undo"}), "10 jobs were restored");
        QS_CONTAINS(table.apply(m_delete + QStringList{"--no-undo"}), "10 jobs were deleted");
        QS_CONTAINS(table.apply(m_undo), "That run has no undo");
        QVERIFY(earlier.setFileTime(QDateTime::currentDateTime().addDays(-8), QFile::FileModificationTime));
        QVERIFY(earlier.exists());
        table.jobs({"--runs"});
        QVERIFY(!earlier.exists());
    }

    void aTableWithoutTransactionsIsRefused()
    {
        AnyStore store("mysql");
        WorkTable table(store, "ENGINE = MyISAM");
        table.enqueue("a", 10);
        QS_CONTAINS(table.apply(m_delete), "has no transactions");
        QCOMPARE(table.count(), 10);
    }

    void aSilentNetworkFreesTheLocksAndEndsTheCommand_data() { addNamedRows({"postgres", "mysql"}); }

    void aSilentNetworkFreesTheLocksAndEndsTheCommand()
    {
        AnyStore store(QTest::currentDataTag());
        WorkTable table(store);
        table.enqueue("a", 20);
        QS_CONTAINS(table.apply(m_delete, "silent-before-commit:1"), "failed: ");
        // This waits for their locks, and fails if the server never frees them.
        store.query("UPDATE work SET worker = 7");
        QCOMPARE(table.count("worker = 7"), 20);
        QS_CONTAINS(table.apply(m_undo), "nothing-to-do");
    }

    void aKillInsideAnSqliteCommitIsRecovered()
    {
        AnyStore store("sqlite");
        bool hasLeftJournal = false;
        for (int sync = 1; sync <= 14; ++sync) {
            WorkTable table(store);
            table.enqueue("a", 60);
            table.apply(m_delete, say("kill-before-sync:%1", sync));
            hasLeftJournal = hasLeftJournal || fileText(store.url().mid(7) + "-journal").size() > 0;
            QVERIFY(table.jobs(m_delete + QStringList{"--apply"}).code == 0);
            QCOMPARE(table.count(), 0);
            QCOMPARE(unsettledIn(table.jobs(m_undo + QStringList{"--apply"})), 0);
            QCOMPARE(table.count(), 60);
        }
        QVERIFY(hasLeftJournal);
    }

    void undoFilesOfFormat1StillUndo()
    {
        AnyStore store("sqlite");
        WorkTable table(store);
        const QDir fixture(sourcePath("tests/fixtures/0.2"));
        store.runScript(readFile(fixture.filePath("work.sql")));
        // The files are named after the database's path.
        const QString identity = "sqlite/" + store.url().mid(7);
        QDir().mkpath(table.dataPath("undo"));
        for (const QString& name : fixture.entryList({"*.json", "*.rows"}))
            QVERIFY(QFile::copy(fixture.filePath(name), table.dataPath("undo/" + digestOf(identity) + '-' + name)));
        for (const QFileInfo& file : QDir(table.dataPath("undo")).entryInfoList(QDir::Files))
            runProgram("touch", {file.filePath()});
        writeFile(table.dataPath("journal.jsonl"),
                  readFile(fixture.filePath("journal.jsonl")).replace("sqlite//tmp/shop.db", identity).toUtf8());

        QS_CONTAINS(table.apply({"--kind", "deleted", "--undo"}), "40 jobs were restored");
        QS_CONTAINS(table.apply({"--kind", "cancelled", "--cancel", "--undo"}), "10 jobs were restored");
        QS_CONTAINS(table.apply({"--kind", "resumed", "--delete", "--undo"}), "60 jobs were restored");
        const Finished killed = table.jobs({"--kind", "killed", "--delete", "--undo", "--apply"});
        QS_CONTAINS(killed.json()["message"].toString(), "25 jobs were restored");
        QCOMPARE(unsettledIn(killed), 35);
        QCOMPARE(store.query("SELECT count(*), count(DISTINCT token) FROM work WHERE status = 'ready'").at(0),
                 QStringList({"136", "136"}));
    }
};

QS_SUITE(UndoTest)
#include "tst_Undo.moc"
