#pragma once

#include "models/figures/units.h"

#include <QLockFile>

#include <map>
#include <memory>

namespace qs {

/// A file in Queuescope's folder of the user's data directory. The folder is created, for this user alone.
QString dataPath(const QString& name);
/// For a resource, or a file that may be missing: empty if it cannot be read.
QString fileText(const QString& path);
/// Replaces a file whole or not at all; throws an Error that names it.
void saveFile(const QString& path, const QByteArray& bytes);
/// A short, stable name for some text, fit for a file's.
QString digestOf(const QString& text);

/// Named locks that one process holds at a time. A lock is free again once its holder releases it or exits.
class ProcessLocks
{
public:
    /// Takes it if it is free. Where no lock can be written, everyone has it: twice is better than never.
    bool tryAcquire(const QString& name);
    void release(const QString& name) { m_locks.erase(name); }
    /// Names a lock that could not be written; empty if there is none.
    QString problem() const;

private:
    std::map<QString, std::unique_ptr<QLockFile>> m_locks;
};

} // namespace qs
