#include "app/demo/demo.h"

#include "app/demo/madeuphistory.h"
#include "app/demo/pgserver.h"
#include "app/demo/story.h"
#include "app/demo/workloads.h"
#include "models/figures/clock.h"
#include "models/figures/format.h"

#include <QTimer>

namespace qs {

Demo::Demo(const QString& incident, bool hasUser) : m_hasUser(hasUser)
{
    QTimer::singleShot(0, this, [this, incident] {
        m_thread = std::jthread([this, incident](const std::stop_token& stop) {
            if (const auto failure = failureOf([&] { run(incident, stop); })) {
                m_failed = true;
                emit failed(*failure);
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
    if (incident.isEmpty())
        setUpStory(stage);
    if (m_hasUser)
        writeMadeUpHistory(historyPath(), source(server.url("demo")).key());
    if (!incident.isEmpty())
        incidentNamed(incident).stage(stage);
    emit ready(server.url("demo"));

    if (incident.isEmpty())
        tellStory(stage, stop);
    else
        emit guided("Demo", say("In this incident, %1.", incidentNamed(incident).description), {}, "incidents");
    while (sleepUnlessStopped(stop, 1h)) {
    }
}

void Demo::tellStory(Stage& stage, const std::stop_token& stop)
{
    emit guided("Demo",
                "Five queue systems are at work on a throwaway PostgreSQL. The history before this moment is made up.",
                {}, {});
    // A cause is measured against the time before it.
    sleepUnlessStopped(stop, 4s);
    for (const Chapter& chapter : demoStory()) {
        if (stop.stop_requested())
            return;
        if (!chapter.marker.isEmpty())
            emit marked(chapter.marker);
        chapter.open(stage);
        const bool hasTask = !chapter.isMended.isEmpty();
        emit guided(chapter.title, chapter.task, hasTask ? "Skip" : "Next", chapter.page);
        if (await(stop, [&] {
                return hasTask && stage.run(say("SELECT %1 AS is_so", chapter.isMended)).at(0).flag("is_so");
            })) {
            emit guided(chapter.title, chapter.outcome, &chapter == &demoStory().back() ? "Finish" : "Next", {});
            await(stop);
        }
        if (!stop.stop_requested())
            chapter.close(stage);
    }
    emit guided("The end",
                "Ctrl+P finds any queue, job, page or action. The Sources menu connects to your own database, and On "
                "call sets up webhooks.",
                {}, {});
}

bool Demo::await(const std::stop_token& stop, const std::function<bool()>& condition)
{
    const Seconds began = steadyNow();
    while (!m_isAdvanced.exchange(false) && (m_hasUser || steadyNow() - began < 1min) &&
           sleepUnlessStopped(stop, 250ms)) {
        if (condition && condition())
            return true;
    }
    return false;
}

Source Demo::source(const QString& url) const
{
    return {.name = "demo",
            .connection = ConnectionSpec::parse(url),
            .isThrowaway = true,
            .madeUpUntil = m_hasUser ? std::optional(clockNow()) : std::nullopt};
}

Recorder* Demo::recorder()
{
    if (m_hasUser && !m_recorder)
        m_recorder = std::make_unique<Recorder>(qint64(1) << 30, historyPath());
    return m_recorder.get();
}

} // namespace qs
