#include "models/monitor/archivewriter.h"

#include "models/alerts/alertrecord.h"

#include <QFile>
#include <QFileInfo>
#include <QJsonDocument>

namespace qs {

ArchiveWriter::ArchiveWriter(QString path, qint64 byteLimit, std::function<void(const QString&)> report)
    : m_path(std::move(path)), m_byteLimit(byteLimit), m_report(std::move(report))
{
}

void ArchiveWriter::attempt(const std::function<void(Archive&)>& work)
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

void ArchiveWriter::record(const QString& source, const QString& identity, const Additions& added,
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
        m_report(m_damage.isEmpty() ? m_locks.problem() : m_damage);
    });
}

void ArchiveWriter::release(const QString& source)
{
    m_locks.release("record " + source);
    m_unwrittenAlerts.erase(source);
    interrupt(source);
}

void ArchiveWriter::interrupt(const QString& source)
{
    if (m_archive)
        m_archive->interrupt(source);
}

Past ArchiveWriter::readPast(const QString& source)
{
    Past past;
    attempt([&](Archive& archive) {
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
    return past;
}

void ArchiveWriter::setAside(const QString& why)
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

} // namespace qs
