#include "models/files/files.h"

#include "models/figures/format.h"

#include <QCryptographicHash>
#include <QDir>
#include <QFile>
#include <QLockFile>
#include <QSaveFile>
#include <QStandardPaths>

namespace qs {

QString dataPath(const QString& name)
{
    const QString data = QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation);
    QDir().mkpath(data);
    QDir(data).mkdir("queuescope", QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    return data + "/queuescope/" + name;
}

QString fileText(const QString& path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

void saveFile(const QString& path, const QByteArray& bytes)
{
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size() || !file.flush() || !file.commit())
        throw Error(say("cannot write %1: %2", path, file.errorString()));
}

QString digestOf(const QString& text)
{
    return QString::fromLatin1(QCryptographicHash::hash(text.toUtf8(), QCryptographicHash::Sha256).toHex().left(16));
}

bool ProcessLocks::tryAcquire(const QString& name)
{
    auto& lock = m_locks[name];
    if (!lock) {
        lock = std::make_unique<QLockFile>(dataPath(digestOf(name) + ".lock"));
        lock->setStaleLockTime(0);
    }
    return lock->isLocked() || lock->tryLock(0) || lock->error() != QLockFile::LockFailedError;
}

QString ProcessLocks::problem() const
{
    for (const auto& [name, lock] : m_locks) {
        if (!lock->isLocked() && lock->error() != QLockFile::LockFailedError)
            return say("The lock file %1 cannot be written, so a second Queuescope would record and notify twice.",
                       lock->fileName());
    }
    return {};
}

} // namespace qs
