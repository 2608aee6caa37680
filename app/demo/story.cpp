#include "app/demo/story.h"

#include "app/demo/incidents.h"
#include "app/demo/workloads.h"

namespace qs {

namespace {

void catchUpOnEmails(Stage& stage)
{
    stage.dismiss("emails-worker");
    stage.run(
        "DELETE FROM pgboss.job WHERE name = 'emails' AND coalesce(started_on, now()) - start_after > interval '5 s'");
    stage.run("VACUUM pgboss.job");
    startBossWorker(stage, "emails", 40, 200ms);
}

/// One slot: it runs one job at a time, and its handler uses the database.
void startOrderSlot(Stage& stage)
{
    stage.enter("orders-worker", [](PgConnection& connection, const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            const DbRows claimed = connection.execute({sqlFile("demo/story_order_claim")});
            if (claimed.empty()) {
                sleepUnlessStopped(stop, 200ms);
                continue;
            }
            const DbRow& job = claimed.front();
            if (job.text("kind") == u"reserve_stock")
                connection.execute({sqlFile("demo/story_reserve_stock"), {job.text("id")}});
            sleepUnlessStopped(stop, job.text("kind") == u"charge_card" ? 600ms : 300ms);
            connection.execute({sqlFile("demo/river_finish"), {job.text("ids")}});
        }
    });
}

Chapter blockedWorkers()
{
    return {
        .title = "1 of 6: An incident",
        .task = "A deploy has just gone out, and orders will back up within seconds. Open the incident to see where "
                "the workers' time goes. Then click \"End session\", and type demo to confirm.",
        .page = "incidents",
        .marker = "deploy v2.4.0",
        .open = [](Stage& stage) { stage.hold("migration", sqlFile("demo/story_migration")); },
        .isMended = "NOT EXISTS (SELECT FROM pg_stat_activity WHERE application_name = 'migration')",
        .outcome = "The migration's lock is gone, and the workers run again. The incident's page keeps what you did, "
                   "and \"Save report\" makes a postmortem of it.",
        .close = [](Stage& stage) { stage.dismiss("migration"); }};
}

Chapter capacityChapter()
{
    return {.title = "2 of 6: Capacity",
            .task =
                "Pick orders under Queues. Capacity shows its busy slots, its running jobs, and how soon more slots "
                "would clear it. Under Kinds, compare with \"deploy v2.3.9\": one kind became slower.",
            .page = "capacity"};
}

Chapter failedJobs()
{
    return {.title = "3 of 6: Failed jobs",
            .task =
                "2,048 jobs failed after deploy v2.3.9. In Jobs, pick checkout, search for order=48151, select it, and "
                "click \"Edit and retry\": its zip must be in quotes.",
            .page = "jobs",
            .isMended = "EXISTS (SELECT FROM pgboss.job WHERE name = 'checkout' AND state = 'completed' "
                        "AND data ->> 'order' IN ('47420', '48151', '48903'))",
            .outcome = "The worker has run the mended job. Nearly all the others only timed out: retry those, and "
                       "accept the rest as known, which "
                       "takes them out of the verdict."};
}

Chapter scheduleChapter()
{
    return {.title = "4 of 6: A schedule",
            .task = "The sales report runs each night, and someone needs it now. Under Queues, open Schedules, select "
                    "sales-report, and run it.",
            .page = "schedules",
            .isMended = "EXISTS (SELECT FROM pgboss.job WHERE name = 'sales-report')",
            .outcome =
                "Its job is enqueued, and the next regular run comes as usual. The journal, under Database, lists "
                "every action with its proof."};
}

Chapter heldHorizon()
{
    return {
        .title = "5 of 6: The database",
        .task = "A report has left its transaction open, and autovacuum is off for pg-boss's table, so dead rows pile "
                "up. Database shows both. End the session, and then run the Vacuum that it offers.",
        .page = "sessions",
        .open =
            [](Stage& stage) {
                stage.run("ALTER TABLE pgboss.job_common SET (autovacuum_enabled = off)");
                incidentNamed("horizon-held").stage(stage);
            },
        .isMended = "(SELECT last_vacuum > now() - interval '1 min' AND n_dead_tup < 10000 FROM pg_stat_user_tables "
                    "WHERE relname = 'job_common') "
                    "AND NOT EXISTS (SELECT FROM pg_stat_activity WHERE application_name = 'reporting')",
        .outcome =
            "The dead rows are gone, and the proof shows how many. The demo turns autovacuum back on as you go on.",
        .close =
            [](Stage& stage) {
                stage.dismiss("reporting");
                stage.run("ALTER TABLE pgboss.job_common RESET (autovacuum_enabled)");
                catchUpOnEmails(stage);
            }};
}

Chapter oldSchema()
{
    return {.title = "6 of 6: An upgrade",
            .task = "The demo has put pg-boss back to 12.29, whose index makes each fetch sort 50,000 jobs. Under "
                    "Database, open Upgrades, and click \"Upgrade pg-boss\".",
            .page = "upgrades",
            .open =
                [](Stage& stage) {
                    stage.dismiss("emails-worker");
                    stage.runFile("incident_old_index");
                    stage.runFile("story_old_schema");
                    addBossJobs(stage, "emails", 50'000, 14min);
                    stage.run("ANALYZE pgboss.job");
                    startBossWorker(stage, "emails", 1, 8ms);
                },
            .isMended = "(SELECT version = 40 FROM pgboss.version) AND to_regclass('pgboss.job_common_i5') IS NULL",
            .outcome = "The schema was upgraded while the workers ran. The proof shows how much less each fetch reads.",
            .close = catchUpOnEmails};
}

} // namespace

void setUpStory(Stage& stage)
{
    stage.dismiss("shop-api");
    stage.dismiss("river-worker");
    stage.runFile("story_shop");
    stage.runFile("story_bad_deploy");
    stage.repeat("shop-api", sqlFile("demo/story_order_enqueue"), 250ms);
    for (int slot = 0; slot < 8; ++slot)
        startOrderSlot(stage);
    stage.work("checkout-worker", sqlFile("demo/pg_boss_claim", {{"queue", "'checkout'"}, {"count", "100"}}), 200ms,
               sqlFile("demo/story_checkout_finish"));
    startBossWorker(stage, "sales-report", 1, 20s);
    stage.repeat("pg-boss-cron", "UPDATE pgboss.version SET cron_on = now()", 30s);
}

const std::vector<Chapter>& demoStory()
{
    static const std::vector<Chapter> story{blockedWorkers(),  capacityChapter(), failedJobs(),
                                            scheduleChapter(), heldHorizon(),     oldSchema()};
    return story;
}

} // namespace qs
