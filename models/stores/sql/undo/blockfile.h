#pragma once

#include <QDataStream>
#include <QFile>

#include <optional>

namespace qs {

/// A private file of compressed blocks, each of which is on the disk once it has been added. Failures are Errors.
class BlockFile
{
public:
    static constexpr auto streamVersion = QDataStream::Qt_6_0;

    BlockFile(const QString& path, QIODevice::OpenMode mode);

    qint64 size() const { return m_file.size(); }
    static QByteArray pack(const QByteArray& contents);
    /// Writes the bytes as they are.
    void write(qint64 offset, const QByteArray& bytes);
    void sync();
    QByteArray read(qint64 offset, qint64 bytes);
    /// Moves the offset past it. Empty for one that a kill or a full disk has cut short.
    std::optional<QByteArray> unpack(qint64& offset);
    void cutAt(qint64 offset);
    [[noreturn]] void failAsDamaged() const;

private:
    [[noreturn]] void failToWrite() const;

    QFile m_file;
};

} // namespace qs
