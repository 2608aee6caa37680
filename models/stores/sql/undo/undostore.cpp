#include "models/stores/sql/undo/undostore.h"

#include "models/figures/format.h"
#include "models/files/files.h"
#include "models/text/secrets.h"

#include <QDateTime>
#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QUuid>

namespace qs {

namespace {

QDir undoFolder()
{
    const QString path = dataPath("undo");
    QDir().mkdir(path, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    return {path};
}

/// A run's files go together, by the one that was written last.
void deleteExpiredRuns()
{
    QSet<QString> kept;
    for (const QFileInfo& file : undoFolder().entryInfoList(QDir::Files, QDir::Time)) {
        if (Seconds(file.lastModified().secsTo(QDateTime::currentDateTime())) <= UndoStore::longestKept)
            kept << file.baseName();
        else if (!kept.contains(file.baseName()))
            QFile::remove(file.filePath());
    }
}

UndoRecord readUndoRecord(const QFileInfo& info)
{
    const QJsonObject json = QJsonDocument::fromJson(fileText(info.filePath()).toUtf8()).object();
    const qsizetype operation = jobOperationNames.indexOf(json["operation"].toString());
    const int format = json["format"].toInt();
    if (format < 1 || format > UndoRecord::newestFormat || operation < 0)
        throw Error(
            say("The undo file %1 cannot be read, is damaged, or is from a newer Queuescope.", info.filePath()));
    const QJsonValue server = json["server"];
    return {info.dir().filePath(info.completeBaseName()),
            Instant(Seconds(json["at"].toDouble())),
            static_cast<JobOperation>(operation),
            json["filter"].toString(),
            maskSecrets(json["summary"].toString()),
            json["runs"].toVariant().toStringList(),
            server.isObject() ? std::optional(ServerCopy{server["lineage"].toString(), server["instance"].toString(),
                                                         server["address"].toString()})
                              : std::nullopt,
            json["finished"].toBool(),
            json["undone"].toBool(),
            json["no_undo"].toString(),
            format,
            json["edits"].toString()};
}

} // namespace

QString digestOfFilter(const JobFilter& filter)
{
    QStringList parts{filter.describe(), filter.table, filter.payload};
    for (const JobRef& job : filter.picked)
        parts << job.id;
    for (const FieldMatch& field : filter.fields)
        parts << field.value;
    for (const auto& bound : {filter.since, filter.until}) {
        if (bound)
            parts << (bound->ago ? QString::number(bound->ago->count(), 'f', 3) : formatIso(bound->at));
    }
    return digestOf(parts.join('\n'));
}

QString digestOfEdits(const std::vector<FieldEdit>& edits)
{
    QStringList parts;
    for (const FieldEdit& edit : edits)
        parts << edit.path.join('.') << edit.json;
    return edits.empty() ? QString() : digestOf(parts.join('\n'));
}

UndoStore::UndoStore(const QString& database, ServerCopy server) : m_database(database), m_server(std::move(server))
{
    deleteExpiredRuns();
}

std::vector<UndoRecord> UndoStore::recordsOfEveryCopy() const
{
    std::vector<UndoRecord> all;
    for (const QFileInfo& info : undoFolder().entryInfoList({digestOf(m_database) + "-*.json"}, QDir::Files))
        all.push_back(readUndoRecord(info));
    std::sort(all.begin(), all.end(), [](const UndoRecord& a, const UndoRecord& b) { return a.at > b.at; });
    return all;
}

bool UndoStore::isOfThisServer(const UndoRecord& record) const
{
    return !record.server || record.server->isSameServer(m_server);
}

std::vector<UndoRecord> UndoStore::records() const
{
    std::vector<UndoRecord> all = recordsOfEveryCopy();
    std::erase_if(all, [&](const UndoRecord& record) { return !isOfThisServer(record); });
    return all;
}

UndoRecord UndoStore::find(std::optional<JobOperation> operation, const JobFilter& filter, const QString& run) const
{
    const auto isMeant = [&](const UndoRecord& record) {
        if (operation && record.operation != operation)
            return false;
        if (!run.isEmpty())
            return std::ranges::any_of(record.runs, [&](const QString& id) { return id.startsWith(run); });
        return filter == JobFilter() || record.filter == digestOfFilter(filter);
    };
    std::vector<UndoRecord> meant = recordsOfEveryCopy();
    std::erase_if(meant, std::not_fn(isMeant));
    if (!run.isEmpty() && meant.size() > 1)
        throw Error(say("The ids of %1 begin with %2. Give more of it.", formatCount(std::ssize(meant), "run"), run));
    for (const UndoRecord& record : meant) {
        if (isOfThisServer(record))
            return record;
    }
    if (!meant.empty()) {
        throw Error(say("That run was on another server with the same origin, then at %1. A copy or a promoted standby "
                        "has jobs of its own, so the undo runs only there.",
                        meant.front().server.value_or(ServerCopy()).address));
    }
    throw Error(say("No run%1%2 on this database is on record here. `queuescope jobs CONN --runs` lists those of the "
                    "last 7 days.",
                    operation ? " of " + actionKindOf(*operation) : "",
                    !run.isEmpty()          ? " with that id"
                    : filter != JobFilter() ? " with that filter"
                                            : ""));
}

UndoRecord UndoStore::newRecord() const
{
    return {undoFolder().filePath(digestOf(m_database) + '-' + QUuid::createUuid().toString(QUuid::Id128))};
}

void UndoStore::save(const UndoRecord& record)
{
    QJsonObject json{{"format", record.format},
                     {"at", epochSeconds(record.at)},
                     {"operation", jobOperationName(record.operation)},
                     {"filter", record.filter},
                     {"summary", record.summary},
                     {"runs", QJsonArray::fromStringList(record.runs)},
                     {"finished", record.isFinished},
                     {"undone", record.isUndone},
                     {"no_undo", record.whyNoUndo}};
    if (!record.edits.isEmpty())
        json["edits"] = record.edits;
    if (const auto& server = record.server)
        json["server"] =
            QJsonObject{{"lineage", server->lineage}, {"instance", server->instance}, {"address", server->address}};
    saveFile(record.path + ".json", QJsonDocument(json).toJson());
    QFile::setPermissions(record.path + ".json", QFile::ReadOwner | QFile::WriteOwner);
}

qint64 UndoStore::bytesInUse()
{
    qint64 total = 0;
    for (const QFileInfo& file : undoFolder().entryInfoList(QDir::Files))
        total += file.size();
    return total;
}

} // namespace qs
