#include "app/demo/stage.h"

#include "models/figures/clock.h"
#include "models/threads/failures.h"

namespace qs {

void Stage::enter(const QString& application, Part part)
{
    m_actors.emplace(application, [spec = m_spec, application, part = std::move(part)](const std::stop_token& stop) {
        const auto play = [&] {
            try {
                PgConnection connection(spec, application, stop);
                part(connection, stop);
            } catch (const ConnectionError&) {
                return;
            }
        };
        // Like a real client, an actor comes back after an error.
        do {
            if (const auto failure = failureOf(play))
                qWarning("%s: %s", qUtf8Printable(application), qUtf8Printable(*failure));
        } while (sleepUnlessStopped(stop, 1s));
    });
}

void Stage::repeat(const QString& application, const QString& sql, Seconds pause)
{
    enter(application, [sql, pause](PgConnection& connection, const std::stop_token& stop) {
        do {
            connection.execute({sql});
        } while (sleepUnlessStopped(stop, pause));
    });
}

void Stage::work(const QString& application, const QString& claim, Seconds runTime, const QString& finish)
{
    enter(application, [=](PgConnection& connection, const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            const DbRow claimed = connection.execute({claim}).at(0);
            sleepUnlessStopped(stop, claimed.isNull("ids") ? Seconds(250ms) : runTime);
            if (!claimed.isNull("ids"))
                connection.execute({finish, {claimed.text("ids")}});
        }
    });
}

int Stage::hold(const QString& application, const QString& sql)
{
    auto connection = std::make_shared<PgConnection>(m_spec, application);
    connection->execute({sql});
    const int pid = connection->backendPid();
    m_actors.emplace(application, [connection = std::move(connection)](const std::stop_token& stop) {
        while (sleepUnlessStopped(stop, 1h)) {
        }
    });
    return pid;
}

} // namespace qs
