#include "models/stores/sqlite/sqlitesession.h"
#include "tests/support/jobstable.h"
#include "tests/support/layouts.h"
#include "tests/support/otherstores.h"
#include "tests/support/suite.h"

#include <QDir>

/// What is SQLite's own: its write-ahead log, and its locks on the file.
class SqliteFileTest : public QObject
{
    Q_OBJECT

    static constexpr auto lowLimit = "[rules.checkpoint-blocked]\nwarning = 8";

    /// About 12 MB, in that many transactions.
    static void writeMuch(SqlLink& link, int transactions)
    {
        for (int i = 0; i < transactions; ++i)
            link.query(
                "INSERT INTO oban_jobs (state, worker, tags) SELECT 'cancelled', 'Letter', zeroblob(4000) FROM " +
                numbersUpTo(3000 / transactions));
    }

private slots:
    void theReaderThatStopsCheckpointsIsNamed_data() { addNamedRows({"small", "large"}); }

    void theReaderThatStopsCheckpointsIsNamed()
    {
        JobsTable table("oban-sqlite");
        AnyStore& store = table.store;
        table.addFinished(QTest::currentDataTag() == QByteArray("large") ? 200'000 : 10, -3min, -2min, -1min);
        const auto writer = store.connect();
        Watch watch(store.url(), lowLimit);
        // One large transaction makes the log as large, and is checkpointed.
        writeMuch(*writer, 1);
        watch.during(4s);
        QVERIFY(watch.sample().writeAheadLog->usedBytes > 8 << 20);
        QCOMPARE(watch.warnings(), "");

        writeMuch(*writer, 30);
        Background reader("ruby", {"-rsqlite3", "-e",
                                   "db = SQLite3::Database.new(ARGV[0]); db.execute('BEGIN'); "
                                   "db.execute('SELECT count(*) FROM oban_jobs'); puts 'open'; $stdout.flush; sleep",
                                   store.url().mid(7)});
        writeMuch(*writer, 30);
        QS_CONTAINS(watch.awaitAlert("checkpoint-blocked").finding.summary,
                    say("pid %1 (ruby) keeps the write-ahead log", reader.process().processId()));
        const QStringList frames = writer->query("PRAGMA wal_checkpoint(PASSIVE)").at(0);
        QCOMPARE(watch.poll(1s).writeAheadLog->pendingBytes, (frames[1].toLongLong() - frames[2].toLongLong()) * 4096);

        reader.stop();
        QCOMPARE(writer->value("PRAGMA wal_checkpoint(TRUNCATE)"), "0");
        QVERIFY(watch.until([&] { return !watch.openAlert("checkpoint-blocked"); }));
    }

    void withoutAReaderNobodyIsBlamed()
    {
        AnyStore store("sqlite");
        store.runScript(readFile(sourcePath("tests/layouts/oban-sqlite.sql")));
        const auto writer = store.connect();
        writer->query("PRAGMA wal_autocheckpoint = 0");
        writeMuch(*writer, 30);
        QS_CONTAINS(Watch(store.url(), lowLimit).awaitAlert("checkpoint-blocked").finding.cause,
                    "The cause was not found");
    }

    void aWriterWithNoBusyTimeoutNeverFails_data()
    {
        addNamedRows({"DELETE", "TRUNCATE", "MEMORY", "WAL", "WAL reopening"});
    }

    void aWriterWithNoBusyTimeoutNeverFails()
    {
        const QString mode = QTest::currentDataTag();
        AnyStore store("sqlite");
        store.runScript("CREATE TABLE jobs AS SELECT seq, 0 AS pair FROM " + numbersUpTo(200'000));
        const QString path = store.url().mid(7);
        // Each commit changes the first row and adds one, so a read that mixes two versions shows.
        Background writer("ruby", QStringList{"-rsqlite3", "-e", R"(
            open = -> { SQLite3::Database.new(ARGV[0]).tap { |db| db.execute("PRAGMA journal_mode = #{ARGV[1]}") } }
            db = open.(); failed = 0; stop = false; trap('TERM') { stop = true }
            puts 'open'; $stdout.flush
            until stop
              begin
                db ||= open.()
                db.transaction { db.execute_batch('UPDATE jobs SET pair = pair - 1 WHERE rowid = 1; INSERT INTO jobs VALUES (0, 1)') }
              rescue SQLite3::Exception
                failed += 1
              end
              (db&.close; db = nil) if ARGV[2]
              sleep 0.001
            end
            db&.close; puts failed)",
                                              path} +
                                      mode.split(' '));
        SqliteSession session(path, {});
        QSet<qint64> counts;
        const auto hasSeenEnough = [&] {
            const Answer answer = session.tryRead({"SELECT count(*) AS n, sum(pair) AS balance FROM jobs"});
            for (const DbRow& row : answer.rows)
                counts << (row.integer("balance") == 0 ? row.integer("n") : -1);
            return counts.size() >= 25;
        };
        QVERIFY(QTest::qWaitFor(hasSeenEnough, 180'000));
        QVERIFY(!counts.contains(-1));
        QCOMPARE(writer.stop().out.trimmed(), "0");
    }

    void watchingLeavesNoFileBehind_data() { addNamedRows({"closed", "killed", "killed without its index"}); }

    void watchingLeavesNoFileBehind()
    {
        const QString how = QTest::currentDataTag();
        JobsTable table("oban-sqlite");
        table.add(3, "available", -1s);
        const QString path = table.store.url().mid(7);
        QCOMPARE(table.store.query("PRAGMA journal_mode").at(0).at(0), "wal");
        const QString script = "db = SQLite3::Database.new(ARGV[0]); db.execute('DELETE FROM oban_jobs WHERE id = 1'); "
                               "ARGV[1] == 'closed' ? db.close : Process.kill('KILL', $$)";
        runProgram("ruby", {"-rsqlite3", "-e", script, path, how});
        if (how.endsWith("index"))
            QFile::remove(path + "-shm");
        const auto files = [&] {
            QStringList all;
            for (const QFileInfo& file : QFileInfo(path).dir().entryInfoList(QDir::Files))
                all << say("%1 %2 %3", file.fileName(), file.size(), file.lastModified().toMSecsSinceEpoch());
            return all;
        };
        const QStringList before = files();
        QCOMPARE(before.size(), how == u"closed" ? 1 : how == u"killed" ? 3 : 2);
        const Finished check = runQueuescope({"check", table.store.url(), "--for", "1s", "--format", "json"});
        QCOMPARE(check.source()["queues"][0]["ready"], 2);
        QCOMPARE(runQueuescope({"jobs", table.store.url(), "--queue", "emails", "--delete"}).code, 0);
        QCOMPARE(files(), before);
    }
};

QS_SUITE(SqliteFileTest)
#include "tst_SqliteFile.moc"
