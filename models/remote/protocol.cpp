#include "models/remote/protocol.h"

#include "models/remote/samplefields.h"

#include <QJsonArray>
#include <QJsonDocument>

template <>
struct nlohmann::adl_serializer<QJsonValue> {
    static void to_json(json& out, const QJsonValue& value)
    {
        out = json::parse(QJsonDocument(QJsonArray{value}).toJson().toStdString()).at(0);
    }
    static void from_json(const json& in, QJsonValue& value)
    {
        value = QJsonDocument::fromJson(QByteArray::fromStdString('[' + in.dump() + ']'))[0];
    }
};

namespace qs {

QS_JSON_ENUM(Severity, Critical)
QS_JSON_ENUM(Health, Critical)
QS_JSON_ENUM(CheckResult::State, Firing)
QS_JSON_ENUM(Result::Status, Cancelled)
QS_JSON_ENUM(SourceCommand::Kind, ShareEntry)

QS_JSON_FIELDS(Subject, name, table, queue)
QS_JSON_FIELDS(Fact, key, json, text)
QS_JSON_ENUM(Observation::Question, Changed)
QS_JSON_FIELDS(Observation, question, text, share, before, now)
QS_JSON_FIELDS(Explanation, lead, culprit, findings, ruledOut, unmeasured, onset)
QS_JSON_FIELDS(Finding, explanation, subject, severity, summary, cause, nextStep, evidence, sql, actions, tables,
               delays, lacksCause)
QS_JSON_FIELDS(AlertKey, rule, subject)
QS_JSON_FIELDS(Impact, failedJobs, lateJobs, lateAfter, mostWaiting, worstWait)
QS_JSON_FIELDS(Marker, at, table, label, alert)
QS_JSON_FIELDS(Alert, rule, finding, peak, since, closedAt, unconfirmed, causes, lastCauses, firstSummary, worst,
               impact, beganAfter, isClearing)
QS_JSON_FIELDS(CheckResult, rule, state, why, isImportant)
QS_JSON_FIELDS(Verdict, health, headline, detail, action, isInDoubt, blindSpots, checks, alertId, subject, queue)
QS_JSON_FIELDS(Step, title, sql)
QS_JSON_FIELDS(Measurement, what, before, after, beforeValue, afterValue, remark)
QS_JSON_FIELDS(Result, status, message, proof, took, leftToYou)
QS_JSON_FIELDS(JournalEntry, run, at, database, action, undo, summary, tables, steps, result)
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
static void to_json(nlohmann::json& out, const StoredHistory& past)
{
    out["markers"] = past.markers;
    out["series"] = nlohmann::json::object();
    for (const auto& [metric, series] : past.series) {
        auto& numbers = (out["series"][metricName(metric).toStdString()] = nlohmann::json::array());
        for (const Point& point : series.over(past.range, std::numeric_limits<int>::max())) {
            numbers.push_back(toMilliseconds(point.at.time_since_epoch()).count());
            for (const float value : {point.low, point.high})
                numbers.push_back(std::round(static_cast<double>(value) * 1e4) / 1e4);
            numbers.push_back(point.quality);
        }
    }
}

static void from_json(const nlohmann::json& in, StoredHistory& past)
{
    past.markers = in.at("markers").get<std::vector<Marker>>();
    for (const Metric metric : allMetrics()) {
        const auto numbers = in.at("series").find(metricName(metric).toStdString());
        if (numbers == in.at("series").end())
            continue;
        std::vector<Point> points;
        for (size_t i = 0; i + 3 < numbers->size(); i += 4) {
            Point& point = points.emplace_back(Point{Instant(Seconds(numbers->at(i).get<double>() / 1000))});
            if (!numbers->at(i + 2).is_null())
                point = {point.at, numbers->at(i + 1).get<float>(), numbers->at(i + 2).get<float>(),
                         numbers->at(i + 3).get<Quality>()};
        }
        past.series[metric] = Series::from(points, 0s);
    }
}

template <typename T>
QByteArray encodeMessage(const T& message)
{
    return QByteArray::fromStdString(
        nlohmann::json(message).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

/// Copying and printing a value recurse, so one that is nested without end would overflow the stack.
static void requireShallow(const QByteArray& bytes)
{
    constexpr int deepest = 40;
    int depth = 0;
    bool isInText = false;
    for (qsizetype i = 0; i < bytes.size(); ++i) {
        const char each = bytes[i];
        i += isInText && each == '\\' ? 1 : 0;
        isInText = isInText != (each == '"');
        depth += isInText ? 0 : each == '[' || each == '{' ? 1 : each == ']' || each == '}' ? -1 : 0;
        if (depth > deepest)
            throw Error(say("the message is nested more than %1 deep", deepest));
    }
}

template <typename T>
T decodeMessage(const QByteArray& bytes)
{
    requireShallow(bytes);
    try {
        return nlohmann::json::parse(bytes.begin(), bytes.end()).get<T>();
    } catch (const nlohmann::json::exception& error) {
        throw Error(say("the message is not that of Queuescope's protocol (JSON error %1)", error.id));
    }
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
