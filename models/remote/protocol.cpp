#include "models/remote/protocol.h"

#include "models/remote/samplefields.h"

#include <QJsonDocument>

namespace qs {

QS_JSON_ENUM(Severity, Critical)
QS_JSON_ENUM(Health, Critical)
QS_JSON_ENUM(CheckResult::State, Firing)
QS_JSON_ENUM(Result::Status, Cancelled)
QS_JSON_ENUM(SourceCommand::Kind, ShareEntry)

QS_JSON_FIELDS(Subject, name, table, queue)
QS_JSON_FIELDS(Fact, key, json, text)
QS_JSON_ENUM(Observation::Question, Changed)
QS_JSON_ENUM(Observation::Unit, Share)
QS_JSON_FIELDS(Observation, question, text, share, before, now, unit)
QS_JSON_FIELDS(Explanation, lead, culprit, findings, ruledOut, unmeasured, onset)
QS_JSON_FIELDS(Finding, explanation, subject, severity, summary, cause, nextStep, evidence, sql, actions, tables,
               delays, lacksCause)
QS_JSON_FIELDS(AlertKey, rule, subject)
QS_JSON_FIELDS(Impact, failedJobs, lateJobs, lateAfter, mostWaiting, worstWait)
QS_JSON_FIELDS(Marker, at, table, label, alert)
QS_JSON_FIELDS(Breakdown, from, step, names, columns)
QS_JSON_FIELDS(IncidentPictures, workerTime, backlog)
QS_JSON_FIELDS(Alert, rule, finding, peak, since, closedAt, unconfirmed, causes, lastCauses, firstSummary, worst,
               impact, beganAfter, isClearing, onset, pictures)
QS_JSON_FIELDS(CheckResult, rule, state, why, isImportant)
QS_JSON_FIELDS(Verdict, health, headline, detail, action, isInDoubt, blindSpots, checks, alertId, subject, queue)
QS_JSON_FIELDS(Step, title, sql)
QS_JSON_FIELDS(Measurement, what, before, after, beforeValue, afterValue, remark)
QS_JSON_FIELDS(Result, status, message, proof, took, leftToYou)
QS_JSON_FIELDS(JournalEntry, run, at, database, action, undo, summary, tables, steps, result, queue)
QS_JSON_FIELDS(WaitTarget, share, within)
QS_JSON_FIELDS(Silence, queue, rule, until, by)
QS_JSON_FIELDS(OnCallState, unacknowledged, acknowledged, acknowledgedBy, silences)

QS_JSON_FIELDS(ListedSource, id, name, location, liveRevision, pastRevision)
QS_JSON_FIELDS(SourceList, protocol, instance, now, sources, masksSecrets)
QS_JSON_FIELDS(QueueStanding, id, health, waitTarget)
QS_JSON_FIELDS(LiveState, sample, isLive, heardAt, startedAt, interval, verdict, openAlerts, queues, onCall,
               showsServerHealth, keepsHistory)
QS_JSON_FIELDS(PastState, closedAlerts, journal, marks)
QS_JSON_FIELDS(SourceCommand, kind, by, queue, rule, length, text, alert, entry)

/// Each line is one flat list: for each point its time in milliseconds, low, high and quality. A gap has nulls.
template <>
QJsonValue encodeValue(const StoredHistory& value)
{
    QJsonObject lines;
    for (const auto& [metric, series] : value.series) {
        QJsonArray numbers;
        for (const Point& point : series.over(value.range, std::numeric_limits<int>::max())) {
            numbers << encodeValue(toMilliseconds(point.at.time_since_epoch()).count());
            for (const float end : {point.low, point.high})
                numbers << std::round(static_cast<double>(end) * 1e4) / 1e4;
            numbers << encodeValue(point.quality);
        }
        lines[metricName(metric)] = numbers;
    }
    return QJsonObject{{"markers", encodeValue(value.markers)}, {"series", lines}};
}

template <>
StoredHistory decodeValue(const QJsonValue& json)
{
    StoredHistory past;
    past.markers = decodeValue<std::vector<Marker>>(json["markers"]);
    const auto lines = decodeValue<QHash<QString, QJsonValue>>(json["series"]);
    for (const Metric metric : allMetrics()) {
        if (!lines.contains(metricName(metric)))
            continue;
        const auto numbers = decodeValue<std::vector<QJsonValue>>(lines[metricName(metric)]);
        std::vector<Point> points;
        for (size_t i = 0; i + 3 < numbers.size(); i += 4) {
            Point& point = points.emplace_back(Point{Instant(Seconds(decodeValue<double>(numbers[i]) / 1000))});
            if (!numbers[i + 2].isNull())
                point = {point.at, decodeValue<float>(numbers[i + 1]), decodeValue<float>(numbers[i + 2]),
                         decodeValue<Quality>(numbers[i + 3])};
        }
        past.series[metric] = Series::from(points, 0s);
    }
    return past;
}

template <typename T>
QByteArray encodeMessage(const T& message)
{
    const QJsonValue json = encodeValue(message);
    return (json.isArray() ? QJsonDocument(json.toArray()) : QJsonDocument(json.toObject()))
        .toJson(QJsonDocument::Compact);
}

template <typename T>
T decodeMessage(const QByteArray& bytes)
{
    QJsonParseError error;
    const QJsonDocument json = QJsonDocument::fromJson(bytes, &error);
    if (json.isNull())
        throw Error("the message is not that of Queuescope's protocol: " + error.errorString());
    return decodeValue<T>(json.isArray() ? QJsonValue(json.array()) : QJsonValue(json.object()));
}

#define QS_MESSAGE(T)                                                                                                  \
    template QByteArray encodeMessage(const T&);                                                                       \
    template T decodeMessage(const QByteArray&);

QS_MESSAGE(SourceList)
QS_MESSAGE(LiveState)
QS_MESSAGE(PastState)
QS_MESSAGE(SourceCommand)
QS_MESSAGE(StoredHistory)
QS_MESSAGE(TimesByKind)

} // namespace qs
