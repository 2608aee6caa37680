#include "models/alerts/knownfailures.h"

#include "models/figures/format.h"
#include "models/files/files.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace qs {

static constexpr int knownFailuresFormat = 1;

const Count& failuresOf(const QueueStats& queue)
{
    return queue.deadLetter ? queue.ready : queue.failed;
}

KnownFailures::KnownFailures(const QString& source) : m_path(dataPath(say("known-failures-%1.json", digestOf(source))))
{
    if (!QFile::exists(m_path))
        return;
    const QJsonObject json = QJsonDocument::fromJson(fileText(m_path).toUtf8()).object();
    if (json["format"].toInt() != knownFailuresFormat)
        throw Error(say("The file %1 cannot be read, is damaged, or is from a newer Queuescope.", m_path));
    for (const auto& value : json["queues"].toArray()) {
        const QJsonObject queue = value.toObject();
        m_queues[{queue["system"].toString(), queue["table"].toString(), queue["name"].toString()}] = {
            queue["jobs"].toInteger(), Instant(Seconds(queue["at"].toDouble()))};
    }
}

void KnownFailures::accept(const std::vector<QueueStats>& queues, Instant now)
{
    for (const QueueStats& queue : queues) {
        if (failuresOf(queue).isKnown())
            m_queues[queue.id] = {failuresOf(queue).value(), now};
    }
    save();
}

void KnownFailures::forget(const std::vector<QueueStats>& queues)
{
    for (const QueueStats& queue : queues)
        m_queues.remove(queue.id);
    save();
}

qint64 KnownFailures::leftOf(const Accepted& accepted, const QueueStats& queue)
{
    const Count& count = failuresOf(queue);
    if (!count.isKnown())
        return accepted.jobs;
    // Where old failures are pruned as new ones come, or the count is only a bound, their dates tell.
    const bool isDated = !queue.deadLetter && queue.activity.isKnown() && queue.activity.readAt() - 1min > accepted.at;
    const qint64 newer = isDated ? queue.activity->failedLastMinute : 0;
    if (newer == 0 && !(count.isExact() && count.readAt() > accepted.at))
        return accepted.jobs;
    return std::min(accepted.jobs, std::max<qint64>(count.value() - newer, 0));
}

QHash<QueueId, qint64> KnownFailures::stillIn(const QString& source, const Sample& sample)
{
    QHash<QueueId, qint64> jobs;
    try {
        KnownFailures known(source);
        bool hasFallen = false;
        for (const auto& [id, accepted] : known.m_queues.asKeyValueRange()) {
            const QueueStats* queue = sample.queue(id);
            jobs[id] = queue ? leftOf(accepted, *queue) : accepted.jobs;
            hasFallen = std::exchange(accepted.jobs, jobs[id]) != jobs[id] || hasFallen;
        }
        if (hasFallen)
            known.save();
    } catch (const Error&) {
        return {};
    }
    return jobs;
}

void KnownFailures::save() const
{
    QJsonArray queues;
    for (const auto& [id, accepted] : m_queues.asKeyValueRange()) {
        if (accepted.jobs > 0) {
            queues << QJsonObject{{"system", id.system},
                                  {"table", id.table},
                                  {"name", id.name},
                                  {"jobs", accepted.jobs},
                                  {"at", epochSeconds(accepted.at)}};
        }
    }
    saveFile(m_path, QJsonDocument(QJsonObject{{"format", knownFailuresFormat}, {"queues", queues}}).toJson());
}

} // namespace qs
