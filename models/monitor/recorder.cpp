#include "models/monitor/recorder.h"

#include "models/files/files.h"
#include "models/history/storedtimes.h"

#include <QPointer>
#include <QScopeGuard>

#include <functional>

namespace qs {

/// Wraps `take`, so that the writer's thread can call it with a result and it runs on the owner's.
template <typename Result>
static auto replyTo(Thread::Post reply, QObject* context, std::function<void(Result)> take)
{
    return [reply = std::move(reply), alive = QPointer(context), take = std::move(take)](Result result) {
        reply([alive, take, result = std::move(result)]() mutable {
            if (alive)
                take(std::move(result));
        });
    };
}

template <typename Result, typename Read>
void Recorder::ask(QObject* context, std::function<void(Result)> take, Read read, Result fallback)
{
    m_writer.call([=, answer = replyTo(m_writer.replier(), context, std::move(take))](ArchiveWriter& writer) {
        Result found = fallback;
        const auto whateverHappens = qScopeGuard([&] { answer(std::move(found)); });
        writer.attempt([&](Archive& archive) { found = read(archive); });
    });
}

Recorder::Recorder(qint64 byteLimit, const QString& file)
    : m_writer(
          [this, byteLimit, file](const Thread::Post& reply) {
              return std::make_unique<ArchiveWriter>(file, byteLimit, [this, reply](const QString& problem) {
                  reply([this, problem] { report(problem); });
              });
          },
          [this](const QString& why) { report("History is not being kept: " + why); })
{
}

QString Recorder::path()
{
    return dataPath("history.sqlite");
}

void Recorder::report(const QString& problem)
{
    m_hasLostPolls = m_hasLostPolls || !problem.isEmpty();
    if (std::exchange(m_problem, problem) != problem)
        emit problemChanged();
}

void Recorder::record(const QString& source, const QString& identity, Additions added, std::vector<Alert> changed)
{
    if (m_writer.isBacklogFull()) {
        report("History is not being kept: the disk does not keep up.");
        m_interrupted << source;
        added = {added.at};
        std::erase_if(changed, std::mem_fn(&Alert::isOpen));
        if (changed.empty())
            return;
    } else if (m_interrupted.remove(source)) {
        m_writer.call([source](ArchiveWriter& writer) { writer.interrupt(source); });
    }
    m_writer.call([=, added = std::move(added), changed = std::move(changed)](ArchiveWriter& writer) {
        writer.record(source, identity, added, changed);
    });
}

void Recorder::release(const QString& source)
{
    m_writer.call([source](ArchiveWriter& writer) { writer.release(source); });
}

void Recorder::readPast(const QString& source, QObject* context, std::function<void(Past)> take)
{
    m_writer.call([source, answer = replyTo(m_writer.replier(), context, std::move(take))](ArchiveWriter& writer) {
        Past past;
        const auto whateverHappens = qScopeGuard([&] { answer(std::move(past)); });
        past = writer.readPast(source);
    });
}

void Recorder::readArrivals(const QString& source, Instant now, QObject* context,
                            std::function<void(ArrivalProfiles)> take)
{
    ask(context, std::move(take), [=](Archive& archive) { return archive.arrivals(source, now); });
}

void Recorder::recall(const QString& source, const QueueId& queue, TimeRange range, Seconds step, QObject* context,
                      std::function<void(StoredHistory)> take)
{
    ask(
        context, std::move(take), [=](Archive& archive) { return archive.recall(source, queue, range, step); },
        StoredHistory{queue, range});
}

void Recorder::recallTimes(const QString& source, const QueueId& queue, TimeRange range, QObject* context,
                           std::function<void(TimesByKind)> take)
{
    ask(context, std::move(take),
        [=](Archive& archive) { return readTimes(archive.file(), source, queue, range, clockNow()); });
}

void Recorder::readMarks(const QString& source, QObject* context, std::function<void(std::vector<Marker>)> take)
{
    if (!m_writer.isBacklogFull())
        ask(context, std::move(take), [=](Archive& archive) { return archive.marks(source); });
}

void Recorder::mark(const QString& source, const Marker& marker)
{
    m_writer.call(
        [=](ArchiveWriter& writer) { writer.attempt([&](Archive& archive) { archive.mark(source, marker); }); });
}

} // namespace qs
