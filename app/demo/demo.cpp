#include "app/demo/demo.h"

#include "app/demo/pgserver.h"
#include "app/demo/workloads.h"
#include "models/sample/clock.h"

#include <QTimer>

namespace qs {

namespace {

struct Scene {
    const char* narration;
    Seconds length;
    void (*open)(Stage&);
};

void restartEmailWorker(Stage& stage, int batch)
{
    stage.dismiss("emails-worker");
    startBossWorker(stage, "emails", batch, 200ms);
}

const Scene story[]{
    {"Five queue systems are at work, and keeping up.", 8s, [](Stage& stage) { restartEmailWorker(stage, 25); }},
    {"The email workers have stopped. Watch depth and backlog age.", 36s,
     [](Stage& stage) { stage.dismiss("emails-worker"); }},
    {"The workers are back, and the backlog drains.", 14s, [](Stage& stage) { restartEmailWorker(stage, 80); }},
    {"A report has left a transaction open. Vacuum runs, but dead tuples stay.", 32s,
     [](Stage& stage) {
         stage.hold("reporting", sqlFile("demo/open_report"));
         startBossProducer(stage, "emails", 140);
     }},
    {"The report has ended, and vacuum clears the dead tuples.", 12s,
     [](Stage& stage) {
         stage.dismiss("reporting");
         stage.dismiss("emails-api");
         startBossProducer(stage, "emails", 60);
     }},
    {"A scheduler opens a savepoint for each job, and overflows its subtransactions.", 18s,
     [](Stage& stage) { startSavepointPasses(stage, 1500ms); }},
    {"The scheduler is fixed. The story starts again shortly.", 24s,
     [](Stage& stage) {
         stage.dismiss("river-scheduler");
         stage.dismiss("river-scheduler-dashboard");
     }},
};

} // namespace

Demo::Demo(const QString& incident)
{
    QTimer::singleShot(0, this, [this, incident] {
        m_thread = std::jthread([this, incident](const std::stop_token& stop) {
            try {
                run(incident, stop);
            } catch (const std::exception& error) {
                m_failed = true;
                emit failed(QString::fromUtf8(error.what()));
            }
        });
    });
}

void Demo::run(const QString& incident, const std::stop_token& stop)
{
    const PgServer server({.settings = {"autovacuum_naptime=5s", "shared_preload_libraries=pg_stat_statements"}});
    PgConnection(ConnectionSpec::parse(server.url("postgres")), "director").execute({"CREATE DATABASE demo"});
    Stage stage(ConnectionSpec::parse(server.url("demo")));
    stage.run("CREATE EXTENSION pg_stat_statements");
    createDemoLayouts(stage);
    startHealthyLoad(stage);
    if (!incident.isEmpty())
        incidentNamed(incident).stage(stage);
    emit ready(server.url("demo"));

    if (incident.isEmpty()) {
        tellStory(stage, stop);
    } else {
        emit narrated("Demo: " + incidentNamed(incident).description + '.');
        while (sleepUnlessStopped(stop, 1h)) {
        }
    }
}

void Demo::tellStory(Stage& stage, const std::stop_token& stop)
{
    for (size_t i = 0; !stop.stop_requested(); i = (i + 1) % std::size(story)) {
        story[i].open(stage);
        emit narrated(QString("Demo: ") + story[i].narration);
        sleepUnlessStopped(stop, story[i].length);
    }
}

} // namespace qs
