#pragma once

#include "models/sample/units.h"

#include <QLockFile>

namespace qs {

/// A file in Queuescope's folder of the user's data directory. The folder is created, for this user alone.
QString dataPath(const QString& name);
/// Replaces a file whole or not at all; throws an Error that names it.
void saveFile(const QString& path, const QByteArray& bytes);
/// A short, stable name for some text, fit for a file's.
QString digestOf(const QString& text);

/// A job that only one process may do at a time. Another gets it once that one has gone, however it went.
class Duty
{
public:
    explicit Duty(const QString& name);
    /// Takes it if it is free. Where no lock can be written, everyone has it: twice is better than never.
    bool isMine();

private:
    QLockFile m_lock;
};

} // namespace qs
