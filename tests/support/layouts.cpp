#include "tests/support/layouts.h"

#include "models/figures/format.h"

#include <QRegularExpression>

namespace qs::test {

std::unique_ptr<Background> installWithJobs(Database& db, const QString& system)
{
    db.run(say("ALTER DATABASE %1 SET TimeZone = 'Asia/Tokyo'", db.url().section('/', -1)));
    if (system == u"graphile-worker")
        return Background::client(system, {db.url()});
    if (system == u"delayed-job")
        return std::make_unique<Background>("ruby", QStringList{sourcePath("tests/clients/delayed-job.rb"), db.url()});
    const QString jobs = readFile(sourcePath("tests/layouts/jobs.sql"));
    db.run(readFile(sourcePath(say("tests/layouts/%1.sql", system))));
    db.run(jobs.section("\n-- oban\n", 0, 0) + jobs.section(say("\n-- %1\n", system), 1).section("\n-- ", 0, 0));
    return nullptr;
}

QString railsTime(const AnyStore& store, Seconds shift)
{
    return say(store.kind() == u"mysql" ? "(UTC_TIMESTAMP(6) + INTERVAL %1 SECOND)"
                                        : "(strftime('%Y-%m-%d %H:%M:%f', 'now', '%1 seconds') || '000')",
               qRound(shift.count()));
}

void installLargeLaravelTable(AnyStore& store, int scheduled, int ready)
{
    store.query(
        "CREATE TABLE jobs (id bigint unsigned PRIMARY KEY, queue varchar(255) NOT NULL, payload longtext NOT NULL, "
        "attempts tinyint unsigned NOT NULL, reserved_at int unsigned, available_at int unsigned NOT NULL, "
        "created_at int unsigned NOT NULL, KEY (queue))");
    constexpr int batch = 50'000;
    for (int added = 0; added < scheduled + ready; added += batch) {
        const bool isReady = added >= scheduled;
        store.query(say("INSERT INTO jobs SELECT seq + %1, '%2', repeat('x', 200), 0, NULL, unix_timestamp() + %3, "
                        "unix_timestamp() - 600 FROM %4",
                        added, isReady ? "emails" : "later", isReady ? -600 : 86'400, numbersUpTo(batch)));
    }
}

QString numbersUpTo(int last)
{
    return say("(WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 999) "
               "SELECT a.i * 1000 + b.i + 1 AS seq FROM n a, n b WHERE a.i <= %1 AND a.i * 1000 + b.i < %2) numbers",
               last / 1000, last);
}

void installSolidQueue(AnyStore& store)
{
    // The PostgreSQL layout, in the types that Rails gives this store.
    QString layout = readFile(sourcePath("tests/layouts/solid-queue.sql")).replace("timestamp(6)", "datetime(6)");
    if (store.kind() == u"mysql") {
        layout.replace("bigserial", "bigint AUTO_INCREMENT").replace("solid_queue_jobs ON", "solid_queue_jobs (id) ON");
        layout.replace(QRegularExpression(R"(\bkey\b)"), "`key`")
            .replace(QRegularExpression(R"(varchar\b(?!\())"), "varchar(255)");
    } else {
        writeFile(store.url().mid(7), {});
        store.query("PRAGMA journal_mode = WAL");
        layout.replace("bigserial PRIMARY KEY", "integer PRIMARY KEY AUTOINCREMENT");
    }
    for (const QString& statement : layout.trimmed().split(';', Qt::SkipEmptyParts))
        store.query(statement);
    const QString now = railsTime(store, -1s);
    const QString jobs = "SELECT id, queue_name, %1 FROM solid_queue_jobs WHERE id BETWEEN %2 AND %3";
    store.query(
        say("INSERT INTO solid_queue_jobs (id, queue_name, class_name, arguments, created_at, updated_at) "
            "WITH RECURSIVE n (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < 12) "
            "SELECT id, CASE id WHEN 1 THEN 'it''s' ELSE 'emails' END, 'Mailer', '{\"executions\":2}', %1, %1 FROM n",
            now));
    store.query("INSERT INTO solid_queue_ready_executions (job_id, queue_name, created_at) " +
                jobs.arg(now).arg(1).arg(7));
    store.query("INSERT INTO solid_queue_scheduled_executions (job_id, queue_name, scheduled_at, created_at) " +
                jobs.arg(railsTime(store, 1h) + ',' + now).arg(8).arg(9));
    store.query(say("INSERT INTO solid_queue_processes VALUES (1, 'Worker', %1, NULL, 77, 'web1', "
                    "'{\"queues\":\"*\"}', %1, 'w')",
                    now));
    store.query(
        say("INSERT INTO solid_queue_claimed_executions (job_id, process_id, created_at) VALUES (10, 1, %1)", now));
    store.query(say(R"(INSERT INTO solid_queue_failed_executions (job_id, error, created_at) VALUES (11, '%2', %1))",
                    now,
                    R"({"exception_class":"Net::SMTPError","message":"mailbox full","backtrace":["mailer.rb:7"]})"));
    store.query(say("INSERT INTO solid_queue_pauses VALUES (1, 'held', %1)", now));
}

QString dumpRows(Database& db)
{
    QStringList lines;
    for (const DbRow& table : db.run("SELECT oid::regclass AS name FROM pg_class WHERE relkind = 'r' AND oid >= 16384 "
                                     "AND relpersistence <> 't' AND relname <> 'instance'")) {
        for (const DbRow& row : db.run(say("SELECT to_jsonb(t) AS row FROM %1 t", table.text("name"))))
            lines << table.text("name") + ' ' + row.text("row");
    }
    lines.sort();
    return lines.join('\n');
}

} // namespace qs::test
