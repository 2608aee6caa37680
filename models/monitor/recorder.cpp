#include "models/monitor/recorder.h"

#include "models/alerts/alertrecord.h"
#include "models/config/files.h"

#include <QDateTime>
#include <QFile>
#include <QFileInfo>
#include <QHash>
#include <QJsonDocument>
#include <QPointer>
#include <QVariantList>

#include <functional>
#include <map>

namespace qs {

class Recorder::Clerk
{
public:
    Clerk(qint64 byteLimit, std::function<void(const QString&)> report)
        : m_byteLimit(byteLimit), m_report(std::move(report))
    {
    }

    void attempt(const std::function<void(Archive&)>& work)
    {
        try {
            // Another process has set the file aside, or the user has deleted it.
            if (m_archive && QFileInfo(m_path).birthTime() != m_createdAt)
                m_archive.reset();
            if (!m_archive) {
                m_archive = std::make_unique<Archive>(m_path, m_byteLimit);
                m_createdAt = QFileInfo(m_path).birthTime();
                m_identities.clear();
            }
            work(*m_archive);
        } catch (const DamagedHistory& error) {
            setAside(error.message());
        } catch (const std::exception& error) {
            m_report(say("History is not being kept: %1: %2", m_path, error.what()));
        }
    }

    void record(const QString& source, const QString& identity, const Additions& added,
                const std::vector<Alert>& alerts)
    {
        if (!m_locks.tryAcquire("record " + source))
            return;
        // An alert's end is handed over only once, so it waits here for a disk that takes it.
        constexpr size_t mostUnwritten = 5000;
        auto& unwritten = m_unwrittenAlerts[source];
        for (const Alert& alert : alerts) {
            const QString id = alert.id();
            if (unwritten.size() < mostUnwritten || unwritten.contains(id))
                unwritten[id] = {source, id, epochSeconds(added.at),
                                 QString::fromUtf8(QJsonDocument(alertToRecord(alert)).toJson(QJsonDocument::Compact))};
        }
        attempt([&](Archive& archive) {
            archive.record(source, added);
            HistoryFile& file = archive.file();
            file.transaction(true, [&] {
                if (!identity.isEmpty() && m_identities.value(source) != identity)
                    file.run("put_source", {source, identity});
                for (const auto& entry : unwritten)
                    file.run("put_alert", entry.second);
            });
            m_identities[source] = identity;
            unwritten.clear();
            m_report(m_damage);
        });
    }

    void release(const QString& source)
    {
        m_locks.release("record " + source);
        m_unwrittenAlerts.erase(source);
        interrupt(source);
    }

    void interrupt(const QString& source)
    {
        if (m_archive)
            m_archive->interrupt(source);
    }

private:
    void setAside(const QString& why)
    {
        m_archive.reset();
        // Only the latest is kept, so that the folder stays bounded.
        const QString aside = m_path + ".damaged";
        for (const char* ending : {"", "-wal", "-shm"}) {
            QFile::remove(aside + ending);
            QFile::rename(m_path + ending, aside + ending);
        }
        m_report(m_damage =
                     say("The history file was damaged (%1). It is kept as %2, and a new one is begun.", why, aside));
    }

    const QString m_path = Recorder::path();
    qint64 m_byteLimit;
    std::function<void(const QString&)> m_report;
    std::unique_ptr<Archive> m_archive;
    QDateTime m_createdAt;
    ProcessLocks m_locks;
    /// Rows by source and alert.
    std::map<QString, std::map<QString, QVariantList>> m_unwrittenAlerts;
    QHash<QString, QString> m_identities;
    QString m_damage;
};

Recorder::Recorder(qint64 byteLimit)
    : m_office(std::make_unique<Office<Clerk>>([this, byteLimit](const BackgroundThread::Post& post) {
          return std::make_unique<Clerk>(
              byteLimit, [this, post](const QString& problem) { post([this, problem] { report(problem); }); });
      }))
{
}

Recorder::~Recorder() = default;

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
    if (m_office->isSwamped()) {
        report("History is not being kept: the disk does not keep up.");
        m_interrupted << source;
        added = {added.at};
        std::erase_if(changed, std::mem_fn(&Alert::isOpen));
        if (changed.empty())
            return;
    } else if (m_interrupted.remove(source)) {
        m_office->send([source](Clerk& clerk, const BackgroundThread::Post&) { clerk.interrupt(source); });
    }
    m_office->send(
        [=, added = std::move(added), changed = std::move(changed)](Clerk& clerk, const BackgroundThread::Post&) {
            clerk.record(source, identity, added, changed);
        });
}

void Recorder::release(const QString& source)
{
    m_office->send([source](Clerk& clerk, const BackgroundThread::Post&) { clerk.release(source); });
}

void Recorder::readPast(const QString& source, QObject* context, std::function<void(Past)> take)
{
    m_office->send([source, alive = QPointer(context), take = std::move(take)](Clerk& clerk,
                                                                               const BackgroundThread::Post& post) {
        Past past;
        clerk.attempt([&](Archive& archive) {
            for (const QVariantList& row : archive.file().run("get_source", {source}))
                past.identity = row[0].toString();
            past.queues = archive.queues(source);
            for (const QVariantList& row : archive.file().run("get_alerts", {source})) {
                Alert& alert =
                    past.alerts.emplace_back(alertFromRecord(QJsonDocument::fromJson(row[1].toByteArray()).object()));
                alert.unconfirmed = alert.isOpen();
                alert.closedAt = alert.closedAt.value_or(Instant(Seconds(row[0].toDouble())));
            }
        });
        post([alive, take, past = std::move(past)]() mutable {
            if (alive)
                take(std::move(past));
        });
    });
}

void Recorder::recall(const QString& source, const QueueId& queue, TimeRange range, Seconds step, QObject* context,
                      std::function<void(Recollection)> take)
{
    m_office->send(
        [=, alive = QPointer(context), take = std::move(take)](Clerk& clerk, const BackgroundThread::Post& post) {
            Recollection found{queue, range};
            clerk.attempt([&](Archive& archive) { found = archive.recall(source, queue, range, step); });
            post([alive, take, found = std::move(found)]() mutable {
                if (alive)
                    take(std::move(found));
            });
        });
}

} // namespace qs
