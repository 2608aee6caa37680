#include "models/stores/sql/undo/savedrows.h"

namespace qs {

namespace {

template <typename T>
QList<T> asList(const std::vector<T>& items)
{
    return {items.begin(), items.end()};
}

template <typename T>
std::vector<T> readList(QDataStream& in)
{
    QList<T> items;
    in >> items;
    return {items.begin(), items.end()};
}

QByteArray encodeBatch(const SavedBatch& batch)
{
    QByteArray bytes;
    QDataStream out(&bytes, QIODevice::WriteOnly);
    out.setVersion(BlockFile::streamVersion);
    out << batch.table << batch.queue << asList(batch.columns);
    for (const SavedJob& job : batch.jobs) {
        out << job.before.id << job.before.row << job.before.partKeys << job.digestAfter << job.madeQueue << job.madeId
            << job.madeDigest;
        for (const TextRows& part : job.before.parts)
            out << asList(part);
    }
    return bytes;
}

SavedBatch decodeBatch(const QByteArray& bytes)
{
    SavedBatch batch;
    QDataStream in(bytes);
    in.setVersion(BlockFile::streamVersion);
    in >> batch.table >> batch.queue;
    batch.columns = readList<QStringList>(in);
    while (!in.atEnd()) {
        SavedJob& job = batch.jobs.emplace_back();
        in >> job.before.id >> job.before.row >> job.before.partKeys >> job.digestAfter >> job.madeQueue >>
            job.madeId >> job.madeDigest;
        for (size_t part = 1; part < batch.columns.size(); ++part)
            job.before.parts.push_back(readList<QStringList>(in));
    }
    return batch;
}

} // namespace

qint64 SavedRows::append(const SavedBatch& batch)
{
    const qint64 offset = m_file.size();
    m_file.write(offset, BlockFile::pack(encodeBatch(batch)));
    m_file.sync();
    return offset;
}

SavedBatch SavedRows::at(qint64 offset)
{
    std::optional<SavedBatch> batch = next(offset);
    if (!batch)
        m_file.failAsDamaged();
    return std::move(*batch);
}

std::optional<SavedBatch> SavedRows::next(qint64& offset)
{
    const std::optional<QByteArray> bytes = m_file.unpack(offset);
    return bytes ? std::optional(decodeBatch(*bytes)) : std::nullopt;
}

} // namespace qs
