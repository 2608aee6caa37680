#include "models/plans/planformat.h"

#include "models/figures/format.h"
#include "models/figures/json.h"

namespace qs {

namespace {

/// Text from the server, under a label, with nothing in it that a terminal would obey.
QString indented(const QString& text, int depth)
{
    QString lines;
    for (const QString& line : text.split('\n'))
        lines += QString(depth + std::max<qsizetype>(0, line.indexOf(line.trimmed())), ' ') + oneLine(line) + '\n';
    return lines;
}

QString measurementsAsText(const QString& heading, const std::vector<Measurement>& all)
{
    QString text = all.empty() ? "" : '\n' + heading + '\n';
    for (const Measurement& each : all) {
        if (each.before.contains('\n') || each.after.contains('\n'))
            text += say("  %1, before:\n%2  after:\n%3", oneLine(each.what), indented(each.before, 6),
                        indented(each.after, 6));
        else
            text += say("  %1: %2 -> %3\n", oneLine(each.what), oneLine(each.before), oneLine(each.after));
        if (!each.remark.isEmpty())
            text += indented(each.remark, 6);
    }
    return text;
}

QJsonArray measurementsAsJson(const std::vector<Measurement>& all)
{
    QJsonArray json;
    for (const Measurement& each : all) {
        json << QJsonObject{{"what", each.what},
                            {"before", each.before},
                            {"after", each.after},
                            {"before_value", orNull(each.beforeValue)},
                            {"after_value", orNull(each.afterValue)},
                            {"remark", each.remark}};
    }
    return json;
}

QString checkName(Check::Result result)
{
    return result == Check::Passed ? "ok" : result == Check::Note ? "note" : "refused";
}

} // namespace

QString describeReversal(const Plan& plan)
{
    return plan.reversal == Reversal::Undoable   ? "It can be undone."
           : plan.reversal == Reversal::Harmless ? "It changes no job and no definition, so there is nothing to undo."
                                                 : "It cannot be undone.";
}

QString describeCost(const Plan& plan)
{
    return say("About %1, and %2.", formatDuration(plan.expectedTime),
               plan.diskBytes > 0 ? "up to " + formatBytes(plan.diskBytes) + " of disk" : "no extra disk");
}

QString planAsText(const Plan& plan)
{
    QString text = say("%1\n\nPreflight\n", oneLine(plan.summary));
    for (const Check& check : plan.checks)
        text += say("  %1 %2\n", (checkName(check.result) + ':').leftJustified(8), oneLine(check.text));
    if (plan.pendingSteps().empty())
        return text;
    text += measurementsAsText("Preview", plan.preview) + "\nSteps\n";
    for (const Step& step : plan.steps)
        text += say("  [%1] %2\n%3", step.done ? "x" : " ", oneLine(step.title),
                    step.done ? QString() : indented(step.sql + ';', 6));
    return text + say("\nLocks: %1\nCost:  %2\nUndo:  %3\n", plan.locks, describeCost(plan), describeReversal(plan));
}

QString resultAsText(const Result& result)
{
    const QString left =
        result.leftToYou.isEmpty() ? "" : "\nLeft to you\n  - " + result.leftToYou.join("\n  - ") + '\n';
    QString text = measurementsAsText("Proof", result.proof) + left + '\n' + oneLine(result.message) + '\n';
    for (const QString& id : result.followUps)
        text += say("Next action: %1\n", oneLine(id));
    return text;
}

QJsonObject planAsJson(const Plan& plan)
{
    QJsonArray checks;
    for (const Check& check : plan.checks)
        checks << QJsonObject{{"result", checkName(check.result)}, {"text", check.text}};
    QJsonArray unsettled;
    for (const JobRef& job : plan.unsettled)
        unsettled << QJsonObject{{"queue", job.queue.name}, {"id", job.id}};
    return {{"summary", plan.summary},
            {"unsettled", unsettled},
            {"database", plan.database},
            {"preflight", checks},
            {"steps", stepsAsJson(plan.steps)},
            {"preview", measurementsAsJson(plan.preview)},
            {"jobs", orNull(plan.jobs)},
            {"locks", plan.locks},
            {"expected_seconds", plan.expectedTime.count()},
            {"disk_bytes", plan.diskBytes},
            {"undoable", plan.reversal == Reversal::Undoable}};
}

QJsonObject resultAsJson(const Result& result)
{
    QJsonValue jobs;
    if (const auto& tally = result.jobs) {
        jobs = QJsonObject{{"changed", tally->changed},
                           {"skipped_held", tally->held},
                           {"skipped_moved_on", tally->movedOn},
                           {"skipped_conflicting", tally->conflicting}};
    }
    return {{"status", statusName(result.status)},
            {"jobs", jobs},
            {"message", result.message},
            {"seconds", result.took.count()},
            {"proof", measurementsAsJson(result.proof)},
            {"left_to_you", QJsonArray::fromStringList(result.leftToYou)},
            {"next_actions", QJsonArray::fromStringList(result.followUps)}};
}

Result resultFromJson(const QJsonObject& json)
{
    const auto number = [](const QJsonValue& value) {
        return value.isDouble() ? std::optional(value.toDouble()) : std::nullopt;
    };
    Result result{.message = json["message"].toString(), .took = Seconds(json["seconds"].toDouble())};
    for (int status = Result::Started; status <= Result::Cancelled; ++status) {
        if (json["status"] == statusName(static_cast<Result::Status>(status)))
            result.status = static_cast<Result::Status>(status);
    }
    if (const QJsonValue jobs = json["jobs"]; jobs.isObject())
        result.jobs = JobTally{jobs["changed"].toInteger(), jobs["skipped_held"].toInteger(),
                               jobs["skipped_moved_on"].toInteger(), jobs["skipped_conflicting"].toInteger()};
    result.leftToYou = json["left_to_you"].toVariant().toStringList();
    result.followUps = json["next_actions"].toVariant().toStringList();
    for (const auto& item : json["proof"].toArray()) {
        const QJsonObject each = item.toObject();
        result.proof.push_back({each["what"].toString(), each["before"].toString(), each["after"].toString(),
                                number(each["before_value"]), number(each["after_value"]), each["remark"].toString()});
    }
    return result;
}

QJsonArray stepsAsJson(const std::vector<Step>& steps)
{
    QJsonArray json;
    for (const Step& step : steps) {
        json << QJsonObject{{"title", step.title},
                            {"sql", step.sql},
                            {"done", step.done},
                            {"transaction", step.mode == Step::Brief},
                            {"builds", step.builds},
                            {"guard", step.guard},
                            {"guard_failure", step.guardFailure},
                            {"table", step.table}};
    }
    return json;
}

std::vector<Step> stepsFromJson(const QJsonArray& json)
{
    std::vector<Step> steps;
    for (const auto& item : json) {
        const QJsonObject each = item.toObject();
        steps.push_back({each["title"].toString(), each["sql"].toString(),
                         each["transaction"].toBool() ? Step::Brief : Step::Patient, each["done"].toBool(),
                         each["builds"].toString(), each["guard"].toString(), each["guard_failure"].toString()});
        steps.back().table = each["table"].toString();
    }
    return steps;
}

} // namespace qs
