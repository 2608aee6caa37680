#include "models/presenters/checkreport.h"

#include "models/alerts/alertrecord.h"
#include "models/figures/json.h"
#include "models/presenters/capacity.h"
#include "models/presenters/gauges.h"
#include "models/presenters/schedules.h"
#include "models/presenters/tables.h"
#include "models/presenters/timesjson.h"

#include <cmath>

namespace qs {

namespace {

template <typename T>
QJsonValue figure(const Reading<T>& reading)
{
    return Fact({}, reading).json;
}

template <typename Rows, typename Of>
QJsonObject withFigures(const Rows& rows, const Of& subject, QJsonObject json)
{
    for (const auto& row : rows)
        row.read(subject, [&](const auto& reading) { json[row.id] = figure(reading); });
    return json;
}

QJsonObject queueJson(const QueueStats& queue, const Capacity& capacity, const SourceView& monitor)
{
    const Instant now = monitor.now();
    QJsonObject json{{"system", queue.id.system},
                     {"table", queue.id.table},
                     {"name", queue.id.name},
                     {"paused", queue.paused},
                     {"dead_letter", queue.deadLetter},
                     {"oldest_ready_exact", queue.oldestReady.isExact()},
                     {"rates_are_lower_bounds", queue.jobsIn.isLowerBound() || queue.jobsOut.isLowerBound()}};
    json = withFigures(queueFigures, queue, json);
    for (const auto& row : queueFigures) {
        if (const auto* count = std::get_if<Count QueueStats::*>(&row.source))
            json[QString(row.id) + "_exact"] = (queue.**count).isExact();
    }
    json["label"] = monitor.latest().labelOf(queue.id);
    json["capacity"] = capacityJson(capacity);
    addTimesJson(json, queue, monitor.waitTargetOf(queue.id));
    json["oldest_running_seconds"] = orNull(queue.attempts.valueOr({}).longestRunning.value_or(NamedJob()).runningFor);
    json["blocked_on"] = arrayOf(queue.blockers, [](const JobGroup& group) {
        return QJsonObject{{"jobs", group.jobs},
                           {"waits_for", group.waitsFor},
                           {"status", group.status},
                           {"gone", orNull(group.isGone)},
                           {"oldest_seconds", orNull(std::optional(group.waited))}};
    });
    json["ready_is_lower_bound"] = queue.ready.isLowerBound();
    const auto margin = queue.ready.margin();
    json["ready_margin"] = margin ? std::ceil(*margin) : queue.ready.isExact() ? 0 : QJsonValue();
    json["ready_read_seconds_ago"] =
        orNull(queue.ready.isKnown() ? std::optional(now - queue.ready.readAt()) : std::nullopt);
    json["deepest_groups"] = arrayOf(queue.deepestGroups, [](const GroupDepth& group) {
        return QJsonObject{
            {"name", group.name}, {"ready", figure(group.ready)}, {"ready_exact", group.ready.isExact()}};
    });
    return json;
}

QJsonObject tableJson(const TableStats& table)
{
    const auto partitionJson = [](const PartitionStats& partition) {
        QJsonValue vacuum;
        if (const auto& progress = partition.vacuum) {
            vacuum = QJsonObject{{"pid", progress->pid},
                                 {"phase", orNull(progress->phase)},
                                 {"scanned", orNull(progress->fractionScanned)}};
        }
        return QJsonObject{{"name", partition.name},
                           {"dead_tuples", partition.deadTuples},
                           {"vacuum_threshold", partition.vacuumThreshold},
                           {"last_vacuum_seconds_ago", orNull(partition.sinceVacuum)},
                           {"vacuum", vacuum}};
    };
    const auto boringnode = table.schema.valueOr({}).boringnode;
    return withFigures(tableFigures, table,
                       {{"name", table.name},
                        {"layout", boringnode ? boringnode->layoutName() : QJsonValue()},
                        {"schedules", schedulesJson(table)},
                        {"in_per_second", figure(table.jobsIn)},
                        {"out_per_second", figure(table.jobsOut)},
                        {"partitions", arrayOf(table.partitions, partitionJson)}});
}

QJsonObject alertJson(const Alert& alert)
{
    const Finding& finding = alert.finding;
    QJsonObject evidence;
    for (const Fact& fact : finding.evidence)
        evidence[fact.key] = fact.json;
    return {{"rule", alert.rule},
            {"severity", severityName(alert.peak)},
            {"subject", finding.subject.name},
            {"table", orNull(finding.subject.table)},
            {"open", alert.isOpen()},
            {"summary", finding.summary},
            {"first_summary", alert.firstSummary},
            {"worst_summary", alert.worst.summary},
            {"impact", impactToJson(alert.impact)},
            {"began_after", markerToJson(alert.beganAfter)},
            {"cause", finding.cause},
            {"next_step", finding.nextStep},
            {"evidence", evidence},
            {"findings", observationsToJson(finding.explanation.findings)},
            {"ruled_out", observationsToJson(finding.explanation.ruledOut)},
            {"not_measured", QJsonArray::fromStringList(finding.explanation.unmeasured)},
            {"sql", orNull(finding.sql)},
            {"causes", arrayOf(alert.causes,
                               [](const AlertKey& cause) {
                                   return QJsonObject{{"rule", cause.rule}, {"subject", cause.subject.name}};
                               })},
            {"actions", QJsonArray::fromStringList(finding.actions)}};
}

QJsonObject sourceJson(const SourceView& monitor)
{
    static const Sample nothing;
    const Sample& sample = monitor.isLive() ? monitor.latest() : nothing;
    const auto blindSpotJson = [](const BlindSpot& spot) {
        return QJsonObject{{"what", spot.what}, {"why", spot.why}, {"grant", orNull(spot.grant)}};
    };
    const std::vector<Capacity> capacities = capacitiesOf(monitor.history(), monitor.interval());
    QJsonArray queues;
    for (size_t i = 0; i < sample.queues.size(); ++i)
        queues << queueJson(sample.queues[i], capacities[i], monitor);
    const Verdict verdict = monitor.verdict();
    return withFigures(
        serverFigures, sample.health(),
        {{"name", monitor.source().name},
         {"connected", monitor.isLive()},
         {"error", orNull(whyBlind(monitor))},
         {"slow", sample.isSlow},
         {"verdict", verdict.headline},
         {"server_version", orNull(sample.server.valueOr({}).version)},
         {"monitor_core_share", orNull(sample.cost.coreShare.ifKnown())},
         {"monitor_allowed_share", sample.cost.allowedShare > 0 ? sample.cost.allowedShare : QJsonValue()},
         {"monitor_rationed", sample.cost.isRationed},
         {"queues", queues},
         {"tables", arrayOf(sample.tables, tableJson)},
         {"gauges", gaugesJson(sample)},
         {"alerts", arrayOf(monitor.alerts(), alertJson)},
         {"checks",
          arrayOf(
              verdict.checks,
              [](const CheckResult& check) {
                  return QJsonObject{{"rule", check.rule}, {"state", checkStateName(check.state)}, {"why", check.why}};
              })},
         {"unavailable", arrayOf(verdict.blindSpots, blindSpotJson)}});
}

QString alertText(const Alert& alert)
{
    const Finding& finding = alert.finding;
    QString text = say("%1 %2%3: %4\n", severityName(alert.peak).toUpper(), alert.rule,
                       alert.isOpen() ? "" : " (now resolved)", oneLine(finding.summary));
    for (const AlertKey& cause : alert.causes)
        text += say("    caused by: %1 (%2)\n", cause.rule, oneLine(cause.subject.name));
    text += say("    why: %1\n    next: %2\n", oneLine(finding.cause), oneLine(finding.nextStep));
    if (alert.beganAfter)
        text += say("    note: %1\n", oneLine(alert.coincidence()));
    for (const QString& action : finding.actions)
        text += say("    fix: %1\n", oneLine(action));
    for (const Fact& fact : finding.evidence)
        text += say("    %1: %2\n", fact.label(), oneLine(QString(fact.text).replace('\n', " | ")));
    return text;
}

} // namespace

CheckStatus checkStatus(const Fleet& fleet)
{
    CheckStatus worst = CheckStatus::Healthy;
    for (const auto& monitor : fleet.monitors()) {
        CheckStatus status = CheckStatus::Healthy;
        for (const Alert& alert : monitor->alerts())
            status = std::max(status, static_cast<CheckStatus>(alert.peak));
        // An alert says more than "could not see", as long as there is a connection behind it.
        if (!whyBlind(*monitor).isEmpty() && (status == CheckStatus::Healthy || !monitor->isLive()))
            status = CheckStatus::CouldNotSee;
        worst = std::max(worst, status);
    }
    return worst;
}

QJsonObject checkJson(const Fleet& fleet)
{
    return {{"format", 1}, {"sources", arrayOf(fleet.monitors(), [](const auto& each) { return sourceJson(*each); })}};
}

QString checkText(const SourceView& monitor)
{
    const Sample& sample = monitor.latest();
    const Verdict verdict = monitor.verdict();
    QStringList blocks{say("%1: %2\n", oneLine(monitor.source().name), oneLine(verdict.headline)),
                       queueTable(sample).toText(), sample.hasStatistics() ? tableTotals(sample).toText() : QString(),
                       scheduleTable(sample).toText()};
    for (const QueueStats& queue : sample.queues) {
        if (!queue.deepestGroups.empty())
            blocks << groupTable(queue).toText();
    }
    for (const Alert& alert : monitor.alerts())
        blocks << alertText(alert);
    QString unseen;
    for (const BlindSpot& spot : verdict.blindSpots) {
        unseen += oneLine(say("Cannot see %1: %2", spot.what, spot.why)) + '\n';
        if (!spot.grant.isEmpty())
            unseen += "    " + oneLine(spot.grant) + '\n';
    }
    blocks << unseen;
    blocks.removeAll(QString());
    return blocks.join('\n');
}

} // namespace qs
