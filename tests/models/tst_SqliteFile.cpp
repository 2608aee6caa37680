#include "models/db/sqlitesession.h"
#include "tests/support/jobstable.h"
#include "tests/support/layouts.h"
#include "tests/support/otherstores.h"
#include "tests/support/suite.h"

#include <thread>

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

    void withoutALogAReadGivesWayToAWriter()
    {
        AnyStore store("sqlite");
        store.runScript("CREATE TABLE jobs AS SELECT seq FROM " + numbersUpTo(2000));
        const QString path = store.url().mid(7);
        std::atomic<int> reads = 0;
        const std::jthread watcher([&](const std::stop_token& stop) {
            // Each read would keep its lock for all of its time limit, and the next follows at once.
            for (SqliteSession session(path, stop); !stop.stop_requested(); ++reads)
                session.tryRead({"SELECT count(*) FROM jobs a, jobs b, jobs c WHERE a.seq + b.seq > c.seq"});
        });
        const auto writer = store.connect();
        writer->query("PRAGMA synchronous = OFF");
        const int before = reads;
        for (int i = 0; i < 40; ++i) {
            writer->query("INSERT INTO jobs VALUES (0)");
            QTest::qSleep(5);
        }
        // Had each write waited for a read to run out of time, there would have been as many reads.
        QVERIFY(reads - before < 20);
        QVERIFY(!QFile::exists(path + "-shm"));
    }
};

QS_SUITE(SqliteFileTest)
#include "tst_SqliteFile.moc"
