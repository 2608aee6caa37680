#include "app/demo/workloads.h"

#include "models/figures/clock.h"
#include "models/figures/format.h"

namespace qs {

namespace {

QString demoSql(const QString& name, const QString& queue = {}, int count = 0, Seconds dueFor = 0s)
{
    return sqlFile("demo/" + name, {{"queue", quoteLiteral(queue)},
                                    {"count", QString::number(count)},
                                    {"due_for", QString::number(dueFor.count())}});
}

} // namespace

void createDemoLayouts(Stage& stage)
{
    for (const char* layout : {"pg_boss_layout", "river_layout", "fedify_layout", "boringnode_layout", "inbox_layout"})
        stage.runFile(layout);
}

void startHealthyLoad(Stage& stage)
{
    startBossProducer(stage, "emails", 60);
    startBossWorker(stage, "emails", 25, 200ms);
    startBossProducer(stage, "thumbnails", 20);
    startBossWorker(stage, "thumbnails", 20, 400ms);
    stage.repeat("shop-api", demoSql("river_enqueue"), 400ms);
    stage.work("river-worker", demoSql("river_claim"), 300ms, demoSql("river_finish"));
    stage.repeat("media-api", demoSql("boringnode_enqueue"), 500ms);
    stage.work("media-worker", demoSql("boringnode_claim"), 300ms, demoSql("boringnode_finish"));
    stage.repeat("chat-api", demoSql("inbox_enqueue"), 300ms);
    stage.work("chat-gateway", demoSql("inbox_claim"), 700ms, demoSql("inbox_finish"));
    stage.repeat("housekeeping", demoSql("housekeeping"), 10s);
    for (const char* instance : {"fedify-1", "fedify-2", "fedify-3"})
        startFedifyInstance(stage, instance, true);
}

void addBossJobs(Stage& stage, const QString& queue, int count, Seconds dueFor)
{
    stage.run(demoSql("pg_boss_enqueue", queue, count, dueFor));
}

void startBossProducer(Stage& stage, const QString& queue, int jobsPerSecond)
{
    stage.repeat(queue + "-api", demoSql("pg_boss_enqueue", queue, jobsPerSecond / 4), 250ms);
}

void startBossWorker(Stage& stage, const QString& queue, int batch, Seconds runTime)
{
    stage.work(queue + "-worker", demoSql("pg_boss_claim", queue, batch), runTime, demoSql("pg_boss_finish", queue));
}

void startFedifyInstance(Stage& stage, const QString& application, bool consumes)
{
    stage.hold(application, "LISTEN fedify_channel");
    stage.enter(application, [consumes](PgConnection& connection, const std::stop_token& stop) {
        do {
            connection.execute({demoSql("fedify_enqueue")});
            for (int i = 0; consumes && i < 2; ++i)
                connection.execute({demoSql("fedify_dequeue")});
        } while (sleepUnlessStopped(stop, 500ms));
    });
}

void startSavepointPasses(Stage& stage, Seconds heldOpen)
{
    stage.runFile("river_backfill");
    stage.repeat("river-scheduler-dashboard", demoSql("river_dashboard"), 20ms);
    stage.enter("river-scheduler", [heldOpen](PgConnection& connection, const std::stop_token& stop) {
        do {
            const DbRows due = connection.execute({demoSql("river_scheduler_begin")});
            for (const DbRow& job : due)
                connection.execute({sqlFile("demo/river_scheduler_step", {{"id", job.text("id")}})});
            sleepUnlessStopped(stop, heldOpen);
            connection.execute({"COMMIT"});
        } while (sleepUnlessStopped(stop, 900ms));
    });
}

} // namespace qs
