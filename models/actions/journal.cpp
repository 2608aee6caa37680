#include "models/actions/journal.h"

#include "models/actions/planformat.h"
#include "models/config/files.h"
#include "models/sample/format.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>

namespace qs {

Journal::Journal() : m_path(dataPath("journal.jsonl")) {}

void Journal::append(const JournalEntry& entry) const
{
    const QJsonObject json{{"format", format},
                           {"run", entry.run},
                           {"at", epochSeconds(entry.at)},
                           {"database", entry.database},
                           {"action", entry.action},
                           {"undo", entry.undo},
                           {"summary", entry.summary},
                           {"tables", QJsonArray::fromStringList(entry.tables)},
                           {"steps", stepsAsJson(entry.steps)},
                           {"undo_steps", stepsAsJson(entry.undoSteps)},
                           {"undoable", entry.undoable},
                           {"result", resultAsJson(entry.result)}};

    QFile file(m_path);
    bool written = file.open(QIODevice::ReadWrite | QIODevice::Append | QIODevice::Unbuffered);
    // A line that a crash cut short must not swallow this one.
    const bool torn = written && file.size() > 0 && file.seek(file.size() - 1) && file.read(1) != "\n";
    const QByteArray line = (torn ? "\n" : "") + QJsonDocument(json).toJson(QJsonDocument::Compact) + '\n';
    written = written && file.write(line) == line.size();
    if (!written)
        throw Error(say("cannot write the journal %1: %2", m_path, file.errorString()));
}

std::vector<JournalEntry> Journal::read(const QString& database) const
{
    std::vector<JournalEntry> entries;
    QFile file(m_path);
    if (!file.open(QIODevice::ReadOnly))
        return entries;
    while (!file.atEnd()) {
        const QJsonObject json = QJsonDocument::fromJson(file.readLine()).object();
        if (json["format"].toInt() > format)
            throw Error(say("the journal %1 has format %2; this Queuescope reads format %3", m_path,
                            json["format"].toInt(), format));
        if (json["database"] != database)
            continue;
        std::erase_if(entries, [&](const JournalEntry& entry) { return entry.run == json["run"].toString(); });
        entries.push_back({json["run"].toString(), Instant(Seconds(json["at"].toDouble())), database,
                           json["action"].toString(), json["undo"].toBool(), json["summary"].toString(),
                           json["tables"].toVariant().toStringList(), stepsFromJson(json["steps"].toArray()),
                           stepsFromJson(json["undo_steps"].toArray()), json["undoable"].toBool(),
                           resultFromJson(json["result"].toObject())});
    }
    return entries;
}

qint64 Journal::size() const
{
    return QFileInfo(m_path).size();
}

} // namespace qs
