#include "models/stores/sql/undo/blockfile.h"

#include "models/figures/format.h"

#include <QtEndian>

#ifdef Q_OS_UNIX
#include <unistd.h>
#endif

namespace qs {

BlockFile::BlockFile(const QString& path, QIODevice::OpenMode mode) : m_file(path)
{
    if (!m_file.open(mode | QIODevice::Unbuffered, QFile::ReadOwner | QFile::WriteOwner))
        throw Error(say("Cannot open the undo file %1: %2.", path, m_file.errorString()));
}

QByteArray BlockFile::pack(const QByteArray& contents)
{
    QByteArray bytes;
    QDataStream out(&bytes, QIODevice::WriteOnly);
    out.setVersion(streamVersion);
    out << qCompress(contents, 1);
    return bytes;
}

void BlockFile::write(qint64 offset, const QByteArray& bytes)
{
    if (!m_file.seek(offset) || m_file.write(bytes) != bytes.size())
        failToWrite();
}

void BlockFile::sync()
{
#ifdef Q_OS_UNIX
    if (::fsync(m_file.handle()) != 0)
        throw Error(say("Cannot write the undo file %1: %2.", m_file.fileName(), qt_error_string()));
#endif
}

QByteArray BlockFile::read(qint64 offset, qint64 bytes)
{
    m_file.seek(offset);
    return m_file.read(std::clamp<qint64>(size() - offset, 0, bytes));
}

std::optional<QByteArray> BlockFile::unpack(qint64& offset)
{
    const QByteArray header = read(offset, 4);
    const qint64 length = header.size() == 4 ? qFromBigEndian<quint32>(header.constData()) : 0;
    if (length == 0 || offset + 4 + length > size())
        return std::nullopt;
    const QByteArray contents = qUncompress(read(offset + 4, length));
    if (contents.isEmpty())
        failAsDamaged();
    offset += 4 + length;
    return contents;
}

void BlockFile::cutAt(qint64 offset)
{
    if (offset < size() && !m_file.resize(offset))
        failToWrite();
}

void BlockFile::failAsDamaged() const
{
    throw Error(say("The undo file %1 is damaged.", m_file.fileName()));
}

void BlockFile::failToWrite() const
{
    throw Error(say("Cannot write the undo file %1: %2.", m_file.fileName(), m_file.errorString()));
}

} // namespace qs
