#include "models/notices/incidentfile.h"

#include "models/files/files.h"

#include <QFile>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLockFile>

#include <functional>

namespace qs {

void IncidentFile::load(const QString& path)
{
    QFile file(path);
    if (!file.exists())
        return;
    if (!file.open(QIODevice::ReadOnly))
        throw Error(say("cannot read %1: %2", path, file.errorString()));
    const QByteArray bytes = file.readAll();
    if (bytes == m_bytes)
        return;
    const QJsonObject json = QJsonDocument::fromJson(bytes).object();
    const int format = json["format"].toInt();
    if (format > IncidentTracker::format)
        throw Error(
            say("%1 has format %2, and this Queuescope reads format %3", path, format, IncidentTracker::format));
    if (format < 1) {
        m_damage = say("Acknowledgements and silences were lost: %1 was damaged, and is kept as %1.damaged.", path);
        QFile::remove(path + ".damaged");
        file.rename(path + ".damaged");
        return;
    }
    m_tracker = IncidentTracker::fromJson(json);
    m_bytes = bytes;
}

void IncidentFile::change(const std::function<void(IncidentTracker&)>& apply)
{
    const QString path = dataPath("notices.json");
    QLockFile lock(path + ".lock");
    const bool locked = lock.tryLock(2s);
    bool applied = false;
    try {
        load(path);
        apply(m_tracker);
        applied = true;
        // Writing without the lock could overwrite another process's change.
        if (!locked)
            throw Error(say("cannot write %1: %2", path,
                            lock.error() == QLockFile::LockFailedError ? "another process holds its lock"
                                                                       : "its lock file cannot be created"));
        if (const QByteArray bytes = QJsonDocument(m_tracker.toJson()).toJson(QJsonDocument::Compact);
            bytes != m_bytes) {
            saveFile(path, bytes);
            m_bytes = bytes;
        }
        m_failure.clear();
    } catch (const Error& error) {
        m_failure = "Acknowledgements and silences will not outlast a restart: " + error.message();
        if (!applied)
            apply(m_tracker);
    }
}

} // namespace qs
