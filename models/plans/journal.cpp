#include "models/plans/journal.h"

#include "models/figures/format.h"
#include "models/files/files.h"
#include "models/plans/planformat.h"
#include "models/text/oldertext.h"

#include <QDateTime>
#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>

#include <filesystem>

namespace qs {

/// Empty only if there is no such file.
static QByteArray journalBytes(const QString& path)
{
    QFile file(path);
    // QFile::exists() also says no of a file in a folder that may not be searched.
    std::error_code ignored;
    if (symlink_status(file.filesystemFileName(), ignored).type() == std::filesystem::file_type::not_found)
        return {};
    if (const QFileInfo info(path); info.exists() && !info.isFile())
        throw Error(say("cannot read the journal %1: it is not a regular file", path));
    QByteArray bytes = file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    if (!file.isOpen() || file.error() != QFile::NoError)
        throw Error(say("cannot read the journal %1: %2", path, file.errorString()));
    return bytes;
}

/// A crash or a full disk leaves the start of a line, perhaps padded with zeros. That loses no undo: a run begins
/// only once its first line is whole.
static bool isCutShort(QByteArray line)
{
    // The parser stops at the start of a token that it cannot finish.
    constexpr qsizetype longestToken = 6;
    while (line.endsWith('\0'))
        line.chop(1);
    QJsonParseError error;
    QJsonDocument::fromJson(line, &error);
    return line.trimmed().isEmpty() ||
           (line.startsWith('{') && error.error != QJsonParseError::NoError &&
            error.error != QJsonParseError::GarbageAtEnd && error.offset >= line.size() - longestToken);
}

bool JournalEntry::isAboutJobs() const
{
    const QString kind = ActionId::parse(action).kind;
    return kind.endsWith("-jobs") || kind.endsWith("-job") || kind.endsWith("-queue");
}

bool JournalEntry::reaches(const QueueId& id) const
{
    if (!tables.isEmpty() && !tables.contains(id.table))
        return false;
    const auto [kind, target] = ActionId::parse(action);
    const QString named = !isAboutJobs()          ? QString()
                          : kind.endsWith("-job") ? target.section('@', 1)
                          : target.isEmpty()      ? queue
                                                  : target;
    return named.isEmpty() || named == id.name || named == id.withSchema();
}

Journal::Journal() : m_path(dataPath("journal.jsonl")) {}

Journal Journal::shared()
{
    Journal journal;
    journal.m_path = dataPath("shared-journal.jsonl");
    return journal;
}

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
                           {"queue", entry.queue},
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
    int number = 0;
    for (const QByteArray& line : journalBytes(m_path).split('\n')) {
        ++number;
        QJsonObject json = QJsonDocument::fromJson(line).object();
        if (json["format"].toInt() > format)
            throw Error(say("the journal %1 has format %2; this Queuescope reads format %3", m_path,
                            json["format"].toInt(), format));
        const bool isWhole = json["format"].toInt() >= 1 && json["run"].isString() && json["database"].isString();
        if (!isWhole && !isCutShort(line))
            throw Error(say("line %1 of the journal %2 is damaged; repair or delete that line", number, m_path));
        if (!isWhole || json["database"] != database)
            continue;
        json = maskOlderText(json);
        std::erase_if(entries, [&](const JournalEntry& entry) { return entry.run == json["run"].toString(); });
        entries.push_back({json["run"].toString(), Instant(Seconds(json["at"].toDouble())), database,
                           json["action"].toString(), json["undo"].toBool(), json["summary"].toString(),
                           json["tables"].toVariant().toStringList(), stepsFromJson(json["steps"].toArray()),
                           stepsFromJson(json["undo_steps"].toArray()), json["undoable"].toBool(),
                           resultFromJson(json["result"].toObject()), json["queue"].toString()});
    }
    return entries;
}

QString Journal::stamp() const
{
    const QFileInfo info(m_path);
    return say("%1 %2 %3", info.size(), info.metadataChangeTime().toMSecsSinceEpoch(), info.permissions().toInt());
}

void checkJournal(Plan& plan)
{
    try {
        Journal().read({});
    } catch (const Error& error) {
        if (plan.refusal().contains(error.message()))
            return;
        if (plan.reversal == Reversal::Undoable)
            plan.refuse(say("Its undo needs the journal: %1.", error.message()));
        else
            plan.warn(say("This run will not show on the Journal page: %1.", error.message()));
    }
}

} // namespace qs
