#include "models/monitor/servelink.h"

#include "models/figures/clock.h"

namespace qs {

namespace {

/// Asks only for the parts whose revision differs from the last list's, and then makes this the last.
ServeUpdate lookAtServe(ServeClient& client, SourceList& last)
{
    const SourceList list = client.list();
    if (list.sources.empty() || list.sources.size() > Config::mostSources)
        throw Error(say("it lists %1", formatCount(std::ssize(list.sources), "source")));
    ServeUpdate update{.clockOffset = list.now - clockNow()};
    QStringList paths;
    for (const ListedSource& listed : list.sources) {
        const auto before = std::ranges::find(last.sources, listed.id, &ListedSource::id);
        const bool isNew = before == last.sources.end() || last.instance != list.instance;
        ServeUpdate::OfSource& source = update.sources.emplace_back(ServeUpdate::OfSource{listed});
        if (isNew || before->liveRevision != listed.liveRevision) {
            source.live.emplace();
            paths << say("sources/%1/live", listed.id);
        }
        if (isNew || before->pastRevision != listed.pastRevision) {
            source.past.emplace();
            paths << say("sources/%1/past", listed.id);
        }
    }
    QList<QByteArray> bodies = client.get(paths);
    for (ServeUpdate::OfSource& source : update.sources) {
        if (source.live)
            source.live = decodeMessage<LiveState>(bodies.takeFirst());
        if (source.past)
            source.past = decodeMessage<PastState>(bodies.takeFirst());
    }
    last = list;
    return update;
}

} // namespace

ServeLink::ServeLink(Source address, bool isPublic, Seconds interval, std::function<void(ServeUpdate)> take)
    : m_address(std::move(address)),
      m_thread(
          [address = m_address, isPublic, pause = std::clamp<Seconds>(interval / 2, 100ms, 2s), tasks = m_tasks,
           take = std::move(take)](const std::stop_token& stop, const Thread::Post& post) {
              std::optional<ServeClient> client;
              const auto attempt = [&] {
                  if (!client)
                      client.emplace(address.connection, address.access, isPublic, stop);
                  follow(*client, *tasks, pause, take, stop, post);
              };
              while (const auto failure = failureOf(attempt)) {
                  post([take, why = *failure] { take({.error = why}); });
                  if (!sleepUnlessStopped(stop, pause))
                      return;
              }
          },
          Thread::Reads)
{
}

void ServeLink::follow(ServeClient& client, Tasks& tasks, Seconds pause, const std::function<void(ServeUpdate)>& take,
                       const std::stop_token& stop, const Thread::Post& post)
{
    SourceList last;
    while (!stop.stop_requested()) {
        ServeUpdate update;
        if (const auto failure = failureOf([&] { update = lookAtServe(client, last); })) {
            update.error = *failure;
            last = {};
        }
        post([take, update = std::move(update)]() mutable { take(std::move(update)); });

        std::unique_lock lock(tasks.mutex);
        tasks.added.wait_for(lock, stop, pause, [&] { return !tasks.waiting.empty(); });
        // One at a time, so that a task that throws takes no other with it.
        for (size_t due = tasks.waiting.size(); due > 0; --due) {
            const Task task = std::move(tasks.waiting.front());
            tasks.waiting.pop_front();
            lock.unlock();
            task(client, post);
            lock.lock();
        }
    }
}

void ServeLink::ask(Task task)
{
    const std::lock_guard lock(m_tasks->mutex);
    m_tasks->waiting.push_back(std::move(task));
    m_tasks->added.notify_one();
}

} // namespace qs
