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

Chapter heldHorizon()
{
    return {.title = "1 of 3: A backlog",
            .task = "The emails queue is falling behind. When the banner names the cause, click its \"End session\" "
                    "button, read the plan, and run it.",
            .open = incidentNamed("horizon-held").stage,
            .isMended = "NOT EXISTS (SELECT FROM pg_stat_activity WHERE application_name = 'reporting')",
            .outcome =
                "The old transaction has ended, so vacuum can remove the dead tuples. The dialog shows the proof, "
                "and the Journal page keeps it.",
            .close = [](Stage& stage) {
                stage.dismiss("reporting");
                catchUpOnEmails(stage);
            }};
}

Chapter badDeploy()
{
    return {
        .title = "2 of 3: A bad deploy",
        .task = "2,048 orders have failed, with two errors. Click \"Show jobs\", click the timeout error at the side, "
                "and retry those jobs. You can also search the payloads for order 48151.",
        .marker = "deploy v2.4.0",
        .open =
            [](Stage& stage) {
                stage.runFile("story_bad_deploy");
                startBossWorker(stage, "checkout", 60, 200ms);
            },
        .isMended =
            "NOT EXISTS (SELECT FROM pgboss.job WHERE state = 'failed' AND output ->> 'message' LIKE '%ETIMEDOUT%')",
        .outcome = "The workers are running those orders again. The other error is a bug, so its jobs stay failed, "
                   "and the Queues page goes on showing them.",
        .close =
            [](Stage& stage) { stage.run("DELETE FROM pgboss.job WHERE name = 'checkout' AND state = 'failed'"); }};
}

Chapter oldSchema()
{
    return {.title = "3 of 3: An upgrade",
            .task = "The demo has put pg-boss back to 12.29, whose index makes each fetch sort 50,000 jobs. Open the "
                    "Upgrades page, and click \"Upgrade pg-boss\".",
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

const std::vector<Chapter>& demoStory()
{
    static const std::vector<Chapter> story{heldHorizon(), badDeploy(), oldSchema()};
    return story;
}

} // namespace qs
