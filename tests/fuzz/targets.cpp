#include "tests/fuzz/targets.h"

#include "models/alerts/registry.h"
#include "models/config/config.h"
#include "models/files/files.h"
#include "models/history/pointcodec.h"
#include "models/plans/planformat.h"
#include "models/presenters/gauges.h"
#include "models/presenters/kindtable.h"
#include "models/presenters/schedules.h"
#include "models/presenters/servertables.h"
#include "models/presenters/tables.h"
#include "models/presenters/upgradetables.h"
#include "models/presenters/workertable.h"
#include "models/remote/protocol.h"
#include "models/rules/rule.h"
#include "models/stores/sql/indexshape.h"
#include "models/text/secrets.h"
#include "models/text/statementtext.h"

#include <QCborArray>
#include <QDirIterator>
#include <QJsonDocument>
#include <QJsonObject>

namespace qs::test {

namespace {

using Seeds = QList<QByteArray>;

QByteArray sourceBytes(const QString& path)
{
    QFile file(QDir(QUEUESCOPE_SOURCE_DIR).filePath(path));
    if (!file.open(QIODevice::ReadOnly))
        qFatal("cannot read %s", qPrintable(path));
    return file.readAll();
}

void readConnection(const QByteArray& bytes)
{
    const QString text = QString::fromUtf8(bytes);
    holdsPassword(text);
    const Place place = withPassword(parsePlace(text), "hunter2");
    std::visit([](const auto& each) { return each.displayName() + each.location(); }, place);
}

void readDuration(const QByteArray& bytes)
{
    if (const auto span = parseDuration(QString::fromUtf8(bytes)))
        formatDuration(toMilliseconds(*span));
}

void readIndex(const QByteArray& bytes)
{
    const QStringList lines = QString::fromUtf8(bytes).split('\n');
    Layout layout;
    layout.fetch.order.text = lines.value(0);
    layout.jobs.ready.text = lines.value(1);
    layout.jobs.queue.text = lines.value(2);
    if (const auto wanted = WantedIndex::of(layout))
        wanted->isServedBy(parseKeys(lines.value(3)), shapeText(wanted->keys, wanted->predicate).isEmpty());
}

void readSecrets(const QByteArray& bytes)
{
    const QString text = QString::fromUtf8(bytes);
    if (const QString masked = maskSecrets(text); maskSecrets(masked) != masked)
        qFatal("a second masking changed the text");
    withoutLiterals(text);
}

Seeds secretSeeds()
{
    return {R"({"a":"O:1:\"A\":1:{s:5:\"token\";a:1:{i:0;s:2:\"\u00e9\";}}","pin":[1]})",
            "a: 1\npassword: |\n  b\nCookie: a=b; c=d",
            "Bearer a, redis://:a@b/?key=c&d=e sk_live_1 -----BEGIN PRIVATE KEY",
            "DO $a$ BEGIN SELECT E'\\'', \"b\", 1 /* c */; END $a$ -- d"};
}

void chart(const Series& series)
{
    if (!series.isEmpty())
        formatDate(series.over({series.first().at, series.last().at}, 100).empty() ? Instant() : series.last().at);
}

/// Bytes that zlib refuses would never reach the codec, so they are compressed first.
void readHistory(const QByteArray& bytes)
{
    chart(Series::from(unpackPoints(qCompress(bytes, 0)), 1s));
    PointsBySeries points;
    unpackPoll(qCompress(bytes, 0), points);
}

Seeds historySeeds()
{
    const Point point{Instant(Seconds(1.7e9)), 1, 2, Quality::Estimate};
    return {qUncompress(packPoints({point, {point.at + 2s}})), qUncompress(packPoll({{1, point}, {2, point}}))};
}

void readJournal(const QByteArray& bytes)
{
    QFile file(dataPath("journal.jsonl"));
    if (!file.open(QIODevice::WriteOnly | QIODevice::Unbuffered) || file.write(bytes) != bytes.size())
        qFatal("cannot write the journal");
    for (const JournalEntry& entry : Journal().read(QJsonDocument::fromJson(bytes)["database"].toString())) {
        formatClock(entry.at);
        resultAsJson(entry.result);
    }
}

void readRequest(const QByteArray& bytes)
{
    const auto command = decodeMessage<SourceCommand>(bytes);
    command.validate();
    if (command.entry)
        formatClock(command.entry->at);
    encodeMessage(command);
}

Seeds requestSeeds()
{
    const JournalEntry entry{.run = "1", .steps = {{.title = "Vacuum"}}, .result = {.proof = {{"rows", "2", "1"}}}};
    return {encodeMessage(SourceCommand{.kind = SourceCommand::Silence, .by = "ada", .length = 1h}),
            encodeMessage(SourceCommand{.kind = SourceCommand::ShareEntry, .by = "ada", .entry = entry})};
}

void readLiveReply(const QByteArray& bytes)
{
    const Sample sample = decodeMessage<LiveState>(bytes).sample;
    History().add(sample);
    for (const auto table : {gaugeTable, scheduleTable, sessionTable, holderTable, vacuumTable, indexTable, queueTable,
                             tableTotals, versionTable, checklistTable, workerTable})
        table(sample).toText();
    kindTable(sample, {}).toText();
}

/// The last sample of each incident that the scorecard has recorded.
Seeds liveReplySeeds()
{
    Seeds seeds;
    for (QDirIterator files(QUEUESCOPE_SOURCE_DIR "/tests/scorecard/recordings", QDir::Files,
                            QDirIterator::Subdirectories);
         files.hasNext();) {
        const QCborValue recording = QCborValue::fromCbor(qUncompress(sourceBytes(files.next())));
        const QJsonValue sample = recording[QLatin1String("samples")].toArray().last().toJsonValue();
        seeds << QJsonDocument(QJsonObject{{"sample", sample}}).toJson(QJsonDocument::Compact);
    }
    return seeds;
}

void readOtherReply(const QByteArray& bytes)
{
    if (bytes.startsWith('[')) {
        for (const auto& [key, times] : decodeMessage<TimesByKind>(bytes))
            formatDuration(times.wait.percentile(0.5).value_or(0s));
    } else if (bytes.contains("series")) {
        for (const auto& [metric, series] : decodeMessage<StoredHistory>(bytes).series)
            chart(series);
    } else {
        formatClock(decodeMessage<SourceList>(bytes).now);
        for (const Alert& alert : decodeMessage<PastState>(bytes).closedAlerts)
            formatClock(alert.since);
    }
}

Seeds otherReplySeeds()
{
    TimesByKind times;
    times[{}].wait.add(100, 3);
    return {encodeMessage(times), R"({"markers":[],"series":{"ready":[1.7e12,1,2,0,1.8e12,null,null,3]}})",
            encodeMessage(SourceList{.sources = {{}}}), encodeMessage(PastState{.closedAlerts = {{}}, .marks = {{}}})};
}

} // namespace

const std::map<std::string, FuzzTarget>& fuzzTargets()
{
    static const std::map<std::string, FuzzTarget> targets{
        {"connection",
         {readConnection,
          [] {
              return Seeds{"postgresql://ada:pw@db:5432,[::1]/app?sslmode=require",
                           "host=db password='a b' port=1",
                           "mysql://ada@db/app?ca=x",
                           "sqlite:/a/b.db",
                           "rediss://:pw@db/3?prefix=a",
                           "https://db/x"};
          }}},
        {"duration",
         {readDuration,
          [] {
              return Seeds{"1h 30min", "2.5 days", "999999999d 100ms"};
          }}},
        {"index",
         {readIndex,
          [] {
              return Seeds{
                  "priority DESC NULLS LAST, (a + 1), id\nstate = 'new' AND at <= now()\nqueue\n\"queue\", id"};
          }}},
        {"config",
         {[](const QByteArray& bytes) { parseConfig(QString::fromUtf8(bytes), "config.toml", defaultRuleBook()); },
          [] {
              return Seeds{sourceBytes("tests/fixtures/0.1/config.toml"), sourceBytes("resources/systems/que.toml")};
          }}},
        {"secrets", {readSecrets, secretSeeds}},
        {"history", {readHistory, historySeeds}},
        {"journal", {readJournal, [] { return sourceBytes("tests/fixtures/0.1/journal.jsonl").split('\n'); }}},
        {"request", {readRequest, requestSeeds}},
        {"live-reply", {readLiveReply, liveReplySeeds}},
        {"other-replies", {readOtherReply, otherReplySeeds}},
    };
    return targets;
}

} // namespace qs::test
