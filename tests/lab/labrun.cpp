#include "tests/lab/labrun.h"

#include "models/figures/format.h"
#include "models/monitor/sourcemonitor.h"
#include "tests/support/otherstores.h"
#include "tests/support/programs.h"
#include "tests/support/sidecars.h"
#include "tests/support/watch.h"

#include <QEventLoop>
#include <QJsonDocument>
#include <QTimer>
#include <sys/resource.h>

#include <csignal>

namespace qs::test {

namespace {

/// The application, its server, and whoever else connects.
class Shop
{
public:
    explicit Shop(const LabCase& labCase) : m_case(labCase)
    {
        setKnobs({{"usual", QJsonObject{{"rate", 9}}}});
        setKnobs(labCase.before);
        isOnMariaDb() ? startMariaDb() : startPostgres();
        if (const Finished installed = runProgram(runtime(), arguments(m_appUrl, "install")); installed.code != 0)
            throw Error(installed.err);
        if (!labCase.setup.isEmpty())
            m_database->run(labCase.setup);
        m_producer = std::make_unique<Background>(runtime(), arguments(m_appUrl, "producer"));
        startWorker();
        QObject::connect(&m_killer, &QTimer::timeout, [this] {
            m_worker->kill();
            startWorker();
        });
    }

    ~Shop()
    {
        for (const auto& process : m_processes) {
            process->kill();
            process->waitForFinished();
        }
    }
    Q_DISABLE_COPY_MOVE(Shop)

    const QString& url() const { return m_mariaDb ? m_mariaDb->url() : m_database->url(); }

    void play(const LabStep& step)
    {
        setKnobs(step.knobs);
        for (int copy = 0; copy < step.copies && !step.sql.isEmpty(); ++copy)
            openSession(step).write(step.sql.toUtf8() + '\n');
        if (step.worker == u"stop" || step.worker == u"restart")
            m_worker->terminate();
        if (step.worker == u"start" || step.worker == u"restart")
            startWorker();
        if (step.worker == u"freeze")
            ::kill(static_cast<pid_t>(m_worker->processId()), SIGSTOP);
        if (step.worker == u"kill-every-5s")
            m_killer.start(5s);
        if (step.pooler == u"stop")
            m_pooler->stop();
    }

private:
    bool isOnMariaDb() const { return m_case.system == u"delayed-job"; }
    QString runtime() const { return isOnMariaDb() ? "ruby" : "node"; }
    QString workerUrl() const { return m_pooler ? m_pooler->reroute(url()) : m_appUrl; }

    QStringList arguments(const QString& to, const QString& role) const
    {
        return {sourcePath(isOnMariaDb() ? "tests/clients/lab.rb" : "tests/clients/lab.mjs"), m_case.system, to, role,
                m_folder.filePath("knobs")};
    }

    void setKnobs(const QJsonObject& knobs)
    {
        for (const QString& key : knobs.keys())
            m_knobs[key] = knobs[key];
        writeFile(m_folder.filePath("knobs"), QJsonDocument(m_knobs).toJson());
    }

    void startPostgres()
    {
        m_server = startServer();
        if (m_case.isHeavy)
            ::setpriority(PRIO_PROCESS,
                          readFile(m_server->dataDirectory() + "/postmaster.pid").section('\n', 0, 0).toUInt(), 15);
        m_database = std::make_unique<Database>(*m_server);
        m_database->run(say(
            "CREATE ROLE app LOGIN; GRANT ALL ON DATABASE %1 TO app;"
            "CREATE TABLE orders AS SELECT n AS id, n % 20000 AS customer, 0 AS total FROM generate_series(1, %2) n;"
            "CREATE UNIQUE INDEX ON orders (id); CREATE INDEX orders_customer_idx ON orders (customer);"
            "CREATE TABLE daily_totals AS SELECT n AS day, 0 AS total FROM generate_series(1, 2) n;"
            "GRANT SELECT, UPDATE ON orders, daily_totals TO app; ANALYZE",
            QUrl(url()).path().mid(1), m_case.orders));
        m_appUrl = m_database->urlFor("app");
        if (m_case.isPooled)
            m_pooler = std::make_unique<Bouncer>(*m_server, "transaction", 4);
    }

    void startMariaDb()
    {
        m_mariaDb = std::make_unique<AnyStore>("mysql");
        m_mariaDb->query(
            say("CREATE TABLE orders (id int PRIMARY KEY, customer int, total int, KEY orders_customer_idx (customer));"
                "INSERT INTO orders SELECT seq, seq MOD 20000, 0 FROM seq_1_to_%1;"
                "CREATE TABLE daily_totals (day int PRIMARY KEY, total int); INSERT INTO daily_totals VALUES (1, 0);"
                "CREATE USER app@'127.0.0.1'; GRANT ALL ON * TO app@'127.0.0.1'",
                m_case.orders));
        m_appUrl = say("mysql://app@127.0.0.1:%1%2", m_mariaDb->port(), QUrl(url()).path());
    }

    QProcess& start(const QString& program, const QStringList& given)
    {
        QProcess& process = *m_processes.emplace_back(std::make_unique<QProcess>());
        process.setStandardOutputFile(QProcess::nullDevice());
        process.setStandardErrorFile(QProcess::nullDevice());
        process.start(program, given);
        return process;
    }

    void startWorker() { m_worker = &start(runtime(), arguments(workerUrl(), "worker")); }

    QProcess& openSession(const LabStep& step)
    {
        if (!isOnMariaDb())
            return start("psql", {"-X", (step.isPooled ? workerUrl() : url()) + "?application_name=" + step.who});
        const QUrl server(url());
        return start("mariadb", {"--no-defaults", "-h127.0.0.1", say("-P%1", server.port()), "-u" + server.userName(),
                                 "--password=" + server.password(), server.path().mid(1)});
    }

    const LabCase& m_case;
    QTemporaryDir m_folder;
    QJsonObject m_knobs;
    std::unique_ptr<PgServer> m_server;
    std::unique_ptr<Database> m_database;
    std::unique_ptr<AnyStore> m_mariaDb;
    std::unique_ptr<Bouncer> m_pooler;
    QString m_appUrl;
    std::unique_ptr<Background> m_producer;
    std::vector<std::unique_ptr<QProcess>> m_processes;
    QProcess* m_worker = nullptr;
    QTimer m_killer;
};

} // namespace

Recording runInLab(const LabCase& labCase)
{
    QEventLoop events;
    const auto runFor = [&](Seconds span) {
        QTimer::singleShot(toMilliseconds(span), Qt::PreciseTimer, &events, &QEventLoop::quit);
        events.exec();
    };
    Shop shop(labCase);
    const auto playSteps = [&] {
        for (const LabStep& step : labCase.steps)
            QTimer::singleShot(toMilliseconds(step.at), Qt::PreciseTimer, &events, [&] { shop.play(step); });
    };
    // The worker starts, and takes what has come meanwhile.
    runFor(10s);
    if (labCase.isCold) {
        playSteps();
        runFor(LabCase::coldAfter);
    }

    const Config config = configFrom();
    Recording recording{.interval = config.interval};
    SourceMonitor monitor(Source::resolve(shop.url(), config), config, {.isAwaited = labCase.isCold});
    QObject::connect(&monitor, &SourceView::updated, &events, [&] {
        const Sample& latest = monitor.latest();
        if (monitor.history().isEmpty() || (!recording.samples.empty() && recording.samples.back().at == latest.at))
            return;
        recording.samples.push_back(latest);
        for (const TableStats& table : latest.tables)
            recording.sql[table.name] = monitor.history().sqlOf(table.name);
    });
    if (!labCase.isCold) {
        runFor(LabCase::healthyFor);
        playSteps();
    }
    runFor(labCase.isCold ? 30s : LabCase::faultyFor);
    return recording;
}

} // namespace qs::test
