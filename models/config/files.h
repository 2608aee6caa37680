#pragma once

#include "models/sample/units.h"

#include <QLockFile>

#include <map>
#include <memory>

namespace qs {

/// A file in Queuescope's folder of the user's data directory. The folder is created, for this user alone.
QString dataPath(const QString& name);
/// Replaces a file whole or not at all; throws an Error that names it.
void saveFile(const QString& path, const QByteArray& bytes);
/// A short, stable name for some text, fit for a file's.
QString digestOf(const QString& text);

/// Jobs that only one process may do at a time. Another gets one once this has let go of it or gone, however it went.
class Duties
{
public:
    /// Takes it if it is free. Where no lock can be written, everyone has it: twice is better than never.
    bool isMine(const QString& name);
    void release(const QString& name) { m_locks.erase(name); }

private:
    std::map<QString, std::unique_ptr<QLockFile>> m_locks;
};

} // namespace qs
