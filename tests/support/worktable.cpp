#include "tests/support/worktable.h"

#include "models/figures/clock.h"
#include "models/figures/format.h"

namespace qs::test {

static TextRows queryPastLocks(SqlLink& link, const QString& sql)
{
    for (;;) {
        try {
            return link.query(sql);
        } catch (const SqlError& error) {
            if (!error.isLockTimeout() && !error.isDeadlock())
                throw;
        }
    }
}

WorkTable::WorkTable(AnyStore& store, const QString& tableOptions) : m_store(store)
{
    const QMap<QString, QString> ids{
        {"postgres", "bigserial"}, {"mysql", "bigint AUTO_INCREMENT"}, {"sqlite", "integer"}};
    if (store.kind() == u"sqlite")
        store.runScript({});
    store.query("DROP TABLE IF EXISTS work");
    store.query(say("CREATE TABLE work (id %1 PRIMARY KEY, kind varchar(20), token int, status varchar(20) DEFAULT "
                    "'ready', attempts int DEFAULT 0, worker int) %2",
                    ids[store.kind()], tableOptions));
    writeFile(m_home.filePath("config.toml"), description().toUtf8());
}

QString WorkTable::description()
{
    return R"toml(
[[system]]
name = "work"
table = "work"
stores = ["postgres", "mysql", "sqlite"]
id = "id"
kind = "kind"
ready = "status = 'ready'"
running = "status = 'running'"
failed = "status IN ('failed', 'cancelled')"

[[system.operation]]
name = "retry"
where = "status IN ('failed', 'cancelled')"
sql = ["UPDATE {table} SET status = 'ready' WHERE {jobs}"]
changes = ["status"]

[[system.operation]]
name = "cancel"
where = "status = 'ready'"
sql = ["UPDATE {table} SET status = 'cancelled' WHERE {jobs}"]
changes = ["status"]

[[system.operation]]
name = "delete"
where = "true"
sql = ["DELETE FROM {table} WHERE {jobs}"]
)toml";
}

int WorkTable::enqueue(const QString& kind, int jobs)
{
    QStringList rows;
    while (rows.size() < jobs)
        rows << say("('%1', %2)", kind, m_nextToken++);
    std::unique_ptr<PgConnection> postgres;
    queryPastLocks(*connect(postgres), "INSERT INTO work (kind, token) VALUES " + rows.join(", "));
    return m_nextToken - jobs;
}

qint64 WorkTable::count(const QString& condition)
{
    return m_store.query("SELECT count(*) FROM work WHERE " + condition).at(0).at(0).toLongLong();
}

Finished WorkTable::jobs(const QStringList& arguments, const QString& fault, const QString& url) const
{
    QStringList variables{"XDG_DATA_HOME=" + m_home.path()};
    if (!fault.isEmpty())
        variables << "LD_PRELOAD=" QUEUESCOPE_FAULTS << "QUEUESCOPE_TEST_FAULT=" + fault
                  << "ASAN_OPTIONS=detect_leaks=0:verify_asan_link_order=0";
    return runQueuescope(QStringList{"jobs", url.isEmpty() ? m_store.url() : url, "--format", "json", "--config",
                                     m_home.filePath("config.toml")} +
                             arguments,
                         variables);
}

QString WorkTable::apply(const QStringList& arguments, const QString& fault, const QString& url) const
{
    const Finished run = jobs(arguments + QStringList{"--apply"}, fault, url);
    const QJsonObject json = run.json();
    return run.code < 0     ? "killed"
           : json.isEmpty() ? run.err
                            : json["status"].toString() + ": " + json["message"].toString();
}

std::unique_ptr<SqlLink> WorkTable::connect(std::unique_ptr<PgConnection>& postgres) const
{
    if (m_store.kind() != u"postgres")
        return m_store.connect();
    postgres = std::make_unique<PgConnection>(ConnectionSpec::parse(m_store.url()), "worker");
    return std::make_unique<PgLink>(*postgres, 2min);
}

bool WorkTable::workOnce(SqlLink& link, int worker, int most)
{
    QStringList ids;
    for (const QStringList& row :
         queryPastLocks(link, say("SELECT id FROM work WHERE status = 'ready' ORDER BY id LIMIT %1", most)))
        ids << row[0];
    if (ids.isEmpty())
        return false;
    const QString among = say("id IN (%1)", ids.join(", "));
    queryPastLocks(link, say("UPDATE work SET status = 'running', attempts = attempts + 1, worker = %1 WHERE %2 AND "
                             "status = 'ready'",
                             worker, among));
    const QString mine = say("%1 AND status = 'running' AND worker = %2", among, worker);
    for (const QStringList& row : queryPastLocks(link, "SELECT token, attempts FROM work WHERE " + mine)) {
        const std::scoped_lock lock(m_mutex);
        Runs& runs = m_runs[row[0].toInt()];
        ++(failsFirst(row[0].toInt()) && row[1] == u"1" ? runs.failed : runs.succeeded);
    }
    queryPastLocks(link, "UPDATE work SET status = 'failed' WHERE token % 5 = 0 AND attempts = 1 AND " + mine);
    queryPastLocks(link, "DELETE FROM work WHERE " + mine);
    return true;
}

void WorkTable::startWorkers(std::chrono::milliseconds jobTime)
{
    for (int worker = 1; worker <= 2; ++worker) {
        m_workers.emplace_back([this, worker, jobTime](const std::stop_token& stop) {
            std::unique_ptr<PgConnection> postgres;
            for (const auto link = connect(postgres); sleepUnlessStopped(stop, jobTime);)
                workOnce(*link, worker, worker);
        });
    }
}

void WorkTable::drain()
{
    std::unique_ptr<PgConnection> postgres;
    const auto link = connect(postgres);
    while (workOnce(*link, 0, 1000)) {
    }
}

} // namespace qs::test
