#include "app/demo/incidents.h"

#include "app/demo/workloads.h"

namespace qs {

namespace {

/// Replaces the email workers with one that is slowed by nothing but its fetch.
void fetchOneAtATime(Stage& stage)
{
    stage.dismiss("emails-worker");
    startBossWorker(stage, "emails", 1, 8ms);
}

/// Leaves dead rows at the head of the fetch index, with a backlog behind them.
void churnEmails(Stage& stage)
{
    fetchOneAtATime(stage);
    stage.runBriefly(sqlFile("demo/incident_churn"));
    addBossJobs(stage, "emails", 3000, 12min);
}

void stallEmails(Stage& stage)
{
    stage.dismiss("emails-worker");
    stage.runFile("incident_stall");
    addBossJobs(stage, "emails", 4000, 12min);
}

void overloadEmails(Stage& stage)
{
    stage.dismiss("emails-worker");
    stage.runFile("incident_faster_past");
    addBossJobs(stage, "emails", 1800, 7min);
    startBossWorker(stage, "emails", 25, 1200ms);
}

void loseFedifyConsumer(Stage& stage)
{
    stage.dismiss("fedify-2");
    startFedifyInstance(stage, "fedify-2", false);
}

void useOldFetchIndex(Stage& stage)
{
    fetchOneAtATime(stage);
    stage.runFile("incident_old_index");
    stage.run("DROP INDEX pgboss.job_common_i11");
    addBossJobs(stage, "emails", 50'000, 14min);
    stage.run("ANALYZE pgboss.job");
}

void misleadPlanner(Stage& stage)
{
    stage.dismiss("emails-worker");
    stage.dismiss("emails-api");
    stage.dismiss("thumbnails-api");
    stage.runFile("incident_old_index");
    stage.runFile("incident_stale_statistics");
    addBossJobs(stage, "emails", 20'000, 10min);
    fetchOneAtATime(stage);
}

void bloatIndex(Stage& stage)
{
    stage.runBriefly(sqlFile("demo/incident_bloat"));
    stage.run("VACUUM ANALYZE queue_jobs");
}

void lockJobs(Stage& stage)
{
    stage.hold("psql", "BEGIN; SELECT count(*) FROM pgboss.job");
    stage.repeat("migration", "ALTER TABLE pgboss.job ADD COLUMN IF NOT EXISTS note text", 1h);
}

void scanHistory(Stage& stage)
{
    stage.runBriefly(sqlFile("demo/incident_inbox_history"));
    stage.run("ANALYZE inbox_entries");
    stage.dismiss("chat-gateway");
    stage.repeat("chat-gateway", sqlFile("demo/incident_inbox_ack"), 300ms);
}

void overflowSubtransactions(Stage& stage)
{
    startSavepointPasses(stage, 400ms);
}

void exhaustConnections(Stage& stage)
{
    // The workers may still be connecting.
    while (stage.runFile("spare_connections").at(0).integer("spare") > 5)
        stage.hold("leaky-api", "SELECT 1");
}

void ageTable(Stage& stage)
{
    stage.runFile("incident_wraparound");
    // Autovacuum would come at once; a lock is the usual reason why it cannot.
    stage.hold("forgotten-migration", "BEGIN; LOCK audit_log IN SHARE UPDATE EXCLUSIVE MODE");
    stage.runFile("incident_wraparound_age");
}

} // namespace

const std::vector<Incident>& allIncidents()
{
    static const std::vector<Incident> incidents{
        {"consumer-stalled", "the email workers died twelve minutes ago", stallEmails},
        {"consumer-lost", "one Fedify instance of three stops polling, and goes on enqueuing", loseFedifyConsumer},
        {"under-capacity", "the email handlers have become six times slower", overloadEmails},
        {"head-of-line", "one failed job freezes its key in a strict FIFO queue",
         [](Stage& stage) { stage.runFile("incident_frozen_key"); }},
        {"jobs-expiring", "dead letters that nobody has read are about to be deleted",
         [](Stage& stage) { stage.runFile("incident_expiring"); }},
        {"schedule-overdue", "no pg-boss process runs the cron schedules",
         [](Stage& stage) { stage.runFile("incident_no_cron"); }},
        {"stuck-jobs", "a worker died with jobs in hand, and nothing takes them back",
         [](Stage& stage) { stage.runFile("incident_stuck"); }},
        {"failure-spike", "the image service is down, and thumbnail jobs fail",
         [](Stage& stage) { stage.repeat("thumbnails-worker", sqlFile("demo/incident_failures"), 1s); }},
        {"fetch-index", "pg-boss 12.29's index makes every fetch sort 50,000 jobs", useOldFetchIndex},
        {"horizon-held", "a report left its transaction open, and dead rows pile up",
         [](Stage& stage) {
             stage.hold("reporting", sqlFile("demo/open_report"));
             churnEmails(stage);
         }},
        {"vacuum-behind", "someone turned autovacuum off for the job table",
         [](Stage& stage) {
             stage.run("ALTER TABLE pgboss.job_common SET (autovacuum_enabled = off)");
             stage.runBriefly(sqlFile("demo/incident_churn"));
         }},
        {"stale-statistics", "a campaign came due after the last ANALYZE", misleadPlanner},
        {"index-bloat", "a backlog has drained, and left its indexes huge", bloatIndex},
        {"lock-blocked", "a migration waits for an idle psql, and the workers wait for the migration", lockJobs},
        {"history-scan", "the inbox ACK reads all acked history", scanHistory},
        {"generic-plan", "force_generic_plan is set for the database",
         [](Stage& stage) { stage.runFile("incident_generic_plan"); }},
        {"partition-backlog", "one chat of one inbox holds 20,000 pending entries",
         [](Stage& stage) { stage.runFile("incident_deep_chat"); }},
        {"subxact-overflow", "River's scheduler opens one savepoint for each job", overflowSubtransactions},
        {"wraparound", "a locked table was never frozen (its age is set in the catalog)", ageTable},
        {"connections-exhausted", "an application leaks connections", exhaustConnections},
    };
    return incidents;
}

const Incident& incidentNamed(const QString& name)
{
    QStringList names;
    for (const Incident& incident : allIncidents()) {
        if (incident.name == name)
            return incident;
        names << incident.name;
    }
    throw Error("--incident takes one of " + names.join(", "));
}

} // namespace qs
