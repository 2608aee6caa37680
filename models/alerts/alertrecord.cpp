#include "models/alerts/alertrecord.h"

#include "models/text/oldertext.h"

#include <QJsonArray>
#include <QJsonObject>

namespace qs {

namespace {

QJsonObject subjectToRecord(const Subject& subject)
{
    QJsonObject record{{"name", subject.name}, {"table", subject.table}};
    if (const auto& queue = subject.queue)
        record["queue"] = QJsonArray{queue->system, queue->table, queue->name};
    return record;
}

Subject subjectFromRecord(const QJsonValue& record)
{
    Subject subject{record["name"].toString(), record["table"].toString()};
    if (const QJsonValue queue = record["queue"]; queue.isArray())
        subject.queue = {queue[0].toString(), queue[1].toString(), queue[2].toString()};
    return subject;
}

std::vector<Observation> observationsFromRecord(const QJsonValue& record)
{
    const auto number = [](const QJsonValue& value) {
        return value.isDouble() ? std::optional(value.toDouble()) : std::nullopt;
    };
    std::vector<Observation> all;
    for (const auto& each : record.toArray()) {
        const QJsonObject item = each.toObject();
        const auto question = std::max<qsizetype>(questionNames.indexOf(item["question"].toString()), 0);
        all.push_back({static_cast<Observation::Question>(question), item["text"].toString(), number(item["share"]),
                       number(item["before"]), number(item["now"]),
                       static_cast<Observation::Unit>(std::clamp<int>(item["unit"].toInt(), 0, Observation::Share))});
    }
    return all;
}

QJsonArray observationsToRecord(const std::vector<Observation>& observations)
{
    QJsonArray all = observationsToJson(observations);
    for (qsizetype i = 0; i < all.size(); ++i) {
        QJsonObject item = all[i].toObject();
        item["unit"] = observations[static_cast<size_t>(i)].unit;
        all[i] = item;
    }
    return all;
}

QJsonValue breakdownToRecord(const Breakdown& breakdown)
{
    if (!breakdown.isBegun())
        return {};
    QJsonArray columns;
    for (const QList<double>& column : breakdown.columns) {
        QJsonArray values;
        std::ranges::copy(column, std::back_inserter(values));
        columns << values;
    }
    return QJsonObject{{"from", epochSeconds(breakdown.from)},
                       {"step", breakdown.step.count()},
                       {"names", QJsonArray::fromStringList(breakdown.names)},
                       {"columns", columns}};
}

Breakdown breakdownFromRecord(const QJsonValue& record)
{
    Breakdown breakdown{Instant(bounded(Seconds(record["from"].toDouble()))),
                        bounded(Seconds(record["step"].toDouble())), record["names"].toVariant().toStringList()};
    for (const auto& values : record["columns"].toArray()) {
        QList<double>& column = breakdown.columns.emplace_back();
        for (const auto& value : values.toArray())
            column << value.toDouble();
        column.resize(std::min(column.size(), std::max<qsizetype>(breakdown.names.size(), 1)));
    }
    return breakdown;
}

} // namespace

QJsonArray observationsToJson(const std::vector<Observation>& observations)
{
    const auto number = [](std::optional<double> value) { return value ? QJsonValue(*value) : QJsonValue(); };
    QJsonArray all;
    for (const Observation& each : observations)
        all << QJsonObject{{"question", questionNames[each.question]},
                           {"text", each.text},
                           {"share", number(each.share)},
                           {"before", number(each.before)},
                           {"now", number(each.now)}};
    return all;
}

QJsonObject impactToJson(const Impact& impact)
{
    return {{"failed_jobs", qRound64(impact.failedJobs)},
            {"late_jobs", qRound64(impact.lateJobs)},
            {"late_after_seconds", impact.lateAfter.count()},
            {"most_waiting", impact.mostWaiting},
            {"worst_wait_seconds", impact.worstWait.count()}};
}

QJsonValue markerToJson(const std::optional<Marker>& marker)
{
    return marker ? QJsonObject{{"at", epochSeconds(marker->at)}, {"text", marker->label}} : QJsonValue();
}

QJsonObject alertToRecord(const Alert& alert)
{
    const Finding& finding = alert.finding;
    QJsonArray evidence;
    for (const Fact& fact : finding.evidence)
        evidence.append(QJsonArray{fact.key, fact.json, fact.text});
    QJsonArray causes;
    for (const AlertKey& cause : alert.causes)
        causes.append(QJsonArray{cause.rule, subjectToRecord(cause.subject)});
    return {{"rule", alert.rule},
            {"subject", subjectToRecord(finding.subject)},
            {"severity", severityName(alert.peak)},
            {"since", epochSeconds(alert.since)},
            {"closed_at", alert.closedAt ? epochSeconds(*alert.closedAt) : QJsonValue()},
            {"summary", finding.summary},
            {"cause", finding.cause},
            {"next_step", finding.nextStep},
            {"sql", finding.sql},
            {"tables", QJsonArray::fromStringList(finding.tables)},
            {"evidence", evidence},
            {"findings", observationsToRecord(finding.explanation.findings)},
            {"ruled_out", observationsToRecord(finding.explanation.ruledOut)},
            {"lead", finding.explanation.lead},
            {"not_measured", QJsonArray::fromStringList(finding.explanation.unmeasured)},
            {"actions", QJsonArray::fromStringList(finding.actions)},
            {"size", finding.size},
            {"onset", epochSeconds(alert.began())},
            {"worker_time", breakdownToRecord(alert.pictures.workerTime)},
            {"backlog", breakdownToRecord(alert.pictures.backlog)},
            {"causes", causes},
            {"first_summary", alert.firstSummary},
            {"impact", impactToJson(alert.impact)},
            {"began_after", markerToJson(alert.beganAfter)},
            {"masked", true}};
}

Alert alertFromRecord(const QJsonObject& stored)
{
    const QJsonObject record = stored["masked"].toBool() ? stored : maskOlderText(stored);
    const Severity severity = severityNamed(record["severity"].toString());
    Alert alert{.rule = record["rule"].toString(),
                .finding = {.subject = subjectFromRecord(record["subject"]),
                            .severity = severity,
                            .summary = record["summary"].toString(),
                            .cause = record["cause"].toString(),
                            .nextStep = record["next_step"].toString(),
                            .sql = record["sql"].toString(),
                            .tables = record["tables"].toVariant().toStringList()},
                .peak = severity,
                .since = Instant(Seconds(record["since"].toDouble()))};
    if (record["closed_at"].isDouble())
        alert.closedAt = Instant(Seconds(record["closed_at"].toDouble()));
    for (const auto& each : record["evidence"].toArray()) {
        const QJsonArray fact = each.toArray();
        alert.finding.evidence.emplace_back(fact[0].toString(), fact[2].toString()).json = fact[1];
    }
    for (const auto& each : record["causes"].toArray())
        alert.causes.push_back({each.toArray().at(0).toString(), subjectFromRecord(each.toArray().at(1))});
    alert.finding.explanation.findings = observationsFromRecord(record["findings"]);
    alert.finding.explanation.ruledOut = observationsFromRecord(record["ruled_out"]);
    alert.finding.explanation.lead = record["lead"].toString();
    alert.finding.explanation.unmeasured = record["not_measured"].toVariant().toStringList();
    alert.finding.actions = record["actions"].toVariant().toStringList();
    alert.finding.size = record["size"].toDouble();
    if (record["onset"].isDouble())
        alert.onset = Instant(Seconds(record["onset"].toDouble()));
    alert.pictures = {breakdownFromRecord(record["worker_time"]), breakdownFromRecord(record["backlog"])};
    alert.firstSummary = record["first_summary"].toString();
    const QJsonValue impact = record["impact"];
    alert.impact = {impact["failed_jobs"].toDouble(), impact["late_jobs"].toDouble(),
                    Seconds(impact["late_after_seconds"].toDouble()), impact["most_waiting"].toInteger(),
                    Seconds(impact["worst_wait_seconds"].toDouble())};
    if (const QJsonValue marker = record["began_after"]; marker.isObject())
        alert.beganAfter = {Instant(Seconds(marker["at"].toDouble())), {}, marker["text"].toString()};
    alert.worst = alert.finding;
    return alert;
}

} // namespace qs
