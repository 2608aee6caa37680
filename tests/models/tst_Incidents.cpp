#include "app/demo/incidents.h"
#include "models/alerts/registry.h"
#include "tests/support/suite.h"

/// Each staged incident, on top of the demo's healthy load, with the window's own hold times.
class IncidentsTest : public QObject
{
    Q_OBJECT

    static QString everythingSaid(const Alert& alert)
    {
        QStringList said{alert.finding.summary, alert.finding.cause, alert.finding.nextStep};
        for (const Fact& fact : alert.finding.evidence)
            said << fact.key + '=' + fact.text;
        return said.join('\n');
    }

private slots:
    void namesTheRootCauseFirst_data()
    {
        const QMap<QString, QStringList> mustName{
            {"consumer-stalled", {"emails for 12 min", "take nothing from this queue"}},
            {"consumer-lost", {"fedify-2", "2 of 3"}},
            {"under-capacity", {"handlers slowed from"}},
            {"head-of-line", {"49 ready jobs", "customer-42", "failed job"}},
            {"jobs-expiring", {"340 ready jobs", "in 20 min"}},
            {"schedule-overdue", {"cron", "47 min"}},
            {"stuck-jobs", {"8 running jobs of thumbnails", "25 min"}},
            {"failure-spike", {"thumbnails", "image service answered 503"}},
            {"fetch-index",
             {"job_common_i5 (name, start_after)", "(name, priority DESC, created_on, start_after)", "Sort"}},
            {"horizon-held", {"reporting", "idle in transaction", "ending it"}},
            {"vacuum-behind", {"off for the table"}},
            {"stale-statistics", {"the planner expects", "ANALYZE"}},
            {"index-bloat", {"queue_jobs_pkey", "need about"}},
            {"lock-blocked", {"behind pid", "(psql", "migration"}},
            {"history-scan", {"status IN ('pending', 'delivered')", "statement=UPDATE inbox_entries"}},
            {"generic-plan", {"database test"}},
            {"partition-backlog", {"inbox-9 / chat-7", "20,000"}},
            {"subxact-overflow", {"RIVER_USE_LEGACY_SUBTRANSACTIONS", "set-based", "scheduler_discarded=3"}},
            {"wraparound", {"audit_log"}},
            {"connections-exhausted", {"leaky-api"}},
        };
        QTest::addColumn<QString>("name");
        QTest::addColumn<QStringList>("named");
        for (const Incident& incident : allIncidents())
            QTest::newRow(qPrintable(incident.name))
                << incident.name << mustName.value(incident.name, {"an expectation"});
    }

    void namesTheRootCauseFirst()
    {
        QFETCH(QString, name);
        QFETCH(QStringList, named);
        const auto server = startServer({"autovacuum_naptime=5s", "shared_preload_libraries=pg_stat_statements"});
        Database db(*server);
        db.run("CREATE EXTENSION pg_stat_statements");
        createDemoLayouts(db);
        startHealthyLoad(db);
        incidentNamed(name).stage(db);

        Watch watch(db.url(), {}, std::nullopt);
        watch.awaitAlert(name);
        qInfo("named after %s", qPrintable(formatDuration(clockNow() - watch.history().startedAt())));
        watch.during(3s);
        // Some evidence is read only when the budget allows, which is later on a busy machine.
        const auto hasAllEvidence = [&] {
            const QString said = everythingSaid(watch.alerts().front());
            // An overflow comes and goes with the scheduler's passes, and the verdict says so in between.
            return !watch.verdict().headline.endsWith("(this has just ended)") &&
                   std::ranges::all_of(named, [&](const QString& part) { return said.contains(part); });
        };
        watch.until(hasAllEvidence);
        const Alert root = watch.alerts().front();
        QVERIFY2(root.rule == name && root.causes.empty() && root.finding.severity > Severity::Info,
                 qPrintable(watch.warnings()));
        QCOMPARE(watch.verdict().headline, root.finding.summary);
        for (const QString& part : named)
            QS_CONTAINS(everythingSaid(root), part);
        for (const Alert& alert : watch.alerts()) {
            const bool folded = alert.rule == name || !alert.causes.empty() || alert.finding.severity == Severity::Info;
            QVERIFY2(folded || !alert.isOpen(), qPrintable(watch.warnings()));
            QVERIFY(!alert.finding.cause.isEmpty() && !alert.finding.nextStep.isEmpty());
            QVERIFY2(!db.run(alert.finding.sql).empty(), qPrintable(alert.finding.sql));
        }
    }

    void theRunbookHasEveryRule()
    {
        const QString runbook = readFile(sourcePath("docs/alerts.md")) + readFile(sourcePath("docs/server-alerts.md")) +
                                readFile(sourcePath("docs/schedules.md"));
        for (const Rule& rule : allRules())
            QVERIFY2(runbook.contains(say("### `%1`", rule.id)), qPrintable(rule.id));
    }
};

QS_SUITE(IncidentsTest)
#include "tst_Incidents.moc"
