#include "models/actions/jobs/undofile.h"

#include "models/config/files.h"
#include "models/sample/format.h"

#include <QDataStream>
#include <QDateTime>
#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QUuid>

#ifdef Q_OS_UNIX
#include <unistd.h>
#endif

namespace qs {

namespace {

constexpr auto ownerOnly = QFile::ReadOwner | QFile::WriteOwner;
constexpr auto streamVersion = QDataStream::Qt_6_0;

QDir undoFolder()
{
    const QString path = dataPath("undo");
    QDir().mkdir(path, ownerOnly | QFile::ExeOwner);
    return {path};
}

void pruneUndoFiles()
{
    qint64 total = 0;
    for (const QFileInfo& file : undoFolder().entryInfoList({"*.json", "*.rows"}, QDir::Files, QDir::Time)) {
        total += file.size();
        const Seconds age(file.lastModified().secsTo(QDateTime::currentDateTime()));
        if (age > UndoStore::longestKept || (total > UndoStore::largestTotal && file.suffix() == u"rows"))
            QFile::remove(file.filePath());
    }
}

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
    out.setVersion(streamVersion);
    out << batch.table << batch.queue << asList(batch.columns);
    for (const SavedJob& job : batch.jobs) {
        out << job.before.id << job.before.row << job.before.partKeys << job.digestAfter << job.madeQueue << job.madeId
            << job.madeDigest;
        for (const TextRows& part : job.before.parts)
            out << asList(part);
    }
    return qCompress(bytes, 1);
}

SavedBatch decodeBatch(const QByteArray& bytes)
{
    SavedBatch batch;
    QDataStream in(bytes);
    in.setVersion(streamVersion);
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

UndoStore::UndoStore(const QString& database) : m_prefix(digestOf(database) + '-')
{
    pruneUndoFiles();
}

std::vector<UndoRecord> UndoStore::records() const
{
    std::vector<UndoRecord> all;
    for (const QFileInfo& info : undoFolder().entryInfoList({m_prefix + "*.json"}, QDir::Files)) {
        QFile file(info.filePath());
        const QJsonObject json =
            file.open(QIODevice::ReadOnly) ? QJsonDocument::fromJson(file.readAll()).object() : QJsonObject();
        const qsizetype operation = jobOperationNames.indexOf(json["operation"].toString());
        if (json["format"] != format || operation < 0)
            throw Error(
                say("The undo file %1 cannot be read, is damaged, or is from a newer Queuescope.", info.filePath()));
        all.push_back({info.dir().filePath(info.completeBaseName()), Instant(Seconds(json["at"].toDouble())),
                       static_cast<JobOperation>(operation), json["filter"].toString(), json["summary"].toString(),
                       json["queues"].toVariant().toStringList(), json["runs"].toVariant().toStringList(),
                       json["finished"].toBool(), json["undone"].toBool(), json["no_undo"].toString()});
    }
    std::sort(all.begin(), all.end(), [](const UndoRecord& a, const UndoRecord& b) { return a.at > b.at; });
    return all;
}

UndoRecord UndoStore::newRecord() const
{
    return {undoFolder().filePath(m_prefix + QUuid::createUuid().toString(QUuid::Id128)), clockNow()};
}

void UndoStore::save(const UndoRecord& record)
{
    const QJsonObject json{{"format", format},
                           {"at", epochSeconds(record.at)},
                           {"operation", jobOperationName(record.operation)},
                           {"filter", record.filter},
                           {"summary", record.summary},
                           {"queues", QJsonArray::fromStringList(record.queues)},
                           {"runs", QJsonArray::fromStringList(record.runs)},
                           {"finished", record.isFinished},
                           {"undone", record.isUndone},
                           {"no_undo", record.whyNoUndo}};
    saveFile(record.path + ".json", QJsonDocument(json).toJson());
    QFile::setPermissions(record.path + ".json", ownerOnly);
}

bool UndoFile::isInUse(const UndoRecord& record)
{
    QLockFile lock(record.path + ".lock");
    lock.setStaleLockTime(0);
    return !lock.tryLock(0);
}

UndoFile::UndoFile(const UndoRecord& record, QIODevice::OpenMode mode)
    : m_lock(record.path + ".lock"), m_file(record.path + ".rows")
{
    m_lock.setStaleLockTime(0);
    if (!m_lock.tryLock(0)) {
        throw Error(m_lock.error() == QLockFile::LockFailedError
                        ? QString("That run is still going on. Stop it first.")
                        : say("Cannot lock the undo file %1.", m_file.fileName()));
    }
    if (!m_file.open(mode, ownerOnly))
        throw Error(say("Cannot open the undo file %1: %2.", m_file.fileName(), m_file.errorString()));
    // A batch that a kill cut short was never committed, and must not hide those that follow it.
    if (mode.testFlag(QIODevice::WriteOnly)) {
        forEachBatch([](const SavedBatch&) {});
        m_file.resize(m_file.pos());
    }
}

void UndoFile::append(const SavedBatch& batch)
{
    QDataStream out(&m_file);
    out.setVersion(streamVersion);
    out << encodeBatch(batch);
    bool isWritten = out.status() == QDataStream::Ok && m_file.flush();
#ifdef Q_OS_UNIX
    isWritten = isWritten && ::fsync(m_file.handle()) == 0;
#endif
    if (!isWritten)
        throw Error(say("Cannot write the undo file %1: %2.", m_file.fileName(), m_file.errorString()));
}

void UndoFile::forEachBatch(const std::function<void(const SavedBatch&)>& take)
{
    m_file.seek(0);
    QDataStream in(&m_file);
    in.setVersion(streamVersion);
    while (!in.atEnd()) {
        const qint64 start = m_file.pos();
        QByteArray packed;
        in >> packed;
        if (in.status() != QDataStream::Ok) {
            m_file.seek(start);
            return;
        }
        const QByteArray bytes = qUncompress(packed);
        if (bytes.isEmpty())
            throw Error(say("The undo file %1 is damaged.", m_file.fileName()));
        take(decodeBatch(bytes));
    }
}

} // namespace qs
